#ifndef PHASOR_COMPLEX_INVERSE_TRIGONOMETRIC_H_
#define PHASOR_COMPLEX_INVERSE_TRIGONOMETRIC_H_

#include "phasor/complex/arithmetic.h"
#include "phasor/complex/logarithm.h"
#include "phasor/complex/real.h"
#include "phasor/complex/trigonometric.h"
#include "phasor/complex/type.h"
#include "phasor/config.h"

namespace phasor {
namespace internal {

// What asin and acos of x + i y share. Their real parts are the two acute angles of a right
// triangle with the legs |x| and `leg`; their imaginary parts have the size `height`.
template <typename T>
struct ArcsineParts {
  T leg;
  T height;
};

template <typename T>
PHASOR_COLD ArcsineParts<T> RareArcsineParts(T x, T y) {
  if (!(x <= Format<T>::kLarge && y <= Format<T>::kLarge)) {
    return {x == 0 ? 1 : y, RareLogAbs(Complex<T>(x, y)) + T(kLn2)};
  }
  // What is left lies so near the real axis that the first order in y is exact.
  if (x == 1) return {::sqrt(y), ::sqrt(y)};
  const T root = Root(::fabs(::fma(x, x, T(-1))));
  if (x < 1) return {root, Quotient(y, root)};
  return {y * Quotient(x, root), ::log1p((x - 1) + root)};
}

// z lies on an ellipse with the foci -1 and 1. If its major semi-axis is a, then
// leg = sqrt(a^2 - x^2) and height = acosh(a). Both come from a - max(x, 1), which can be written
// without a subtraction, after Hull, Fairgrieve and Tang.
template <typename T>
PHASOR_HOST_DEVICE ArcsineParts<T> ArcsinePartsOf(Complex<T> z) {
  const T x = ::fabs(z.real());
  const T y = ::fabs(z.imag());
  if (!(x <= Format<T>::kLarge && IsModerate(y))) return RareArcsineParts(x, y);
  const T y2 = y * y;
  const T far = x + 1;
  const T near = ::fabs(x - 1);
  const T excess = T(0.5) * (Quotient(y2, Root(far * far + y2) + far) +
                             Quotient(y2, Root(near * near + y2) + near));
  const T a_minus_1 = x < 1 ? excess : excess + near;
  const T a_minus_x = x < 1 ? excess + near : excess;
  return {Root(a_minus_x * (a_minus_x + 2 * x)),
          ::log1p(a_minus_1 + Root(::fma(a_minus_1, a_minus_1, 2 * a_minus_1)))};
}

// atanh(x + i y) for x, y >= 0 that are huge, not finite, or next to the pole at 1.
template <typename T>
PHASOR_COLD Complex<T> RareAtanh(T x, T y) {
  if (IsInf(x) || IsInf(y)) return {0, IsNan(y) ? y : T(kPi / 2)};
  if (IsNan(x) || IsNan(y)) return {ZeroOrNan(x), Nan<T>()};
  if (x == 1 && y < 1) return {(T(kLn2) - ::log(y)) / 2, y == 0 ? y : T(kPi / 4)};
  return {RareQuotient<T>(1, {x, y}).real(), T(kPi / 2)};
}

}  // namespace internal

// NOLINTBEGIN(readability-identifier-naming): as in <complex>.

// The cuts are the real axis outside [-1, 1].
template <typename T>
PHASOR_HOST_DEVICE Complex<T> asin(Complex<T> z) {
  const auto [leg, height] = internal::ArcsinePartsOf(z);
  return {::atan2(z.real(), leg), ::copysign(height, z.imag())};
}

// The cuts are the real axis outside [-1, 1].
template <typename T>
PHASOR_HOST_DEVICE Complex<T> acos(Complex<T> z) {
  const auto [leg, height] = internal::ArcsinePartsOf(z);
  return {::atan2(leg, z.real()), ::copysign(height, -z.imag())};
}

// The cuts are the imaginary axis outside [-i, i].
template <typename T>
PHASOR_HOST_DEVICE Complex<T> asinh(Complex<T> z) {
  return internal::Swap(asin(internal::Swap(z)));
}

// The cut is the real axis below 1.
template <typename T>
PHASOR_HOST_DEVICE Complex<T> acosh(Complex<T> z) {
  const auto [leg, height] = internal::ArcsinePartsOf(z);
  return {height, ::copysign(::atan2(leg, z.real()), z.imag())};
}

// The cuts are the real axis outside (-1, 1).
template <typename T>
PHASOR_HOST_DEVICE Complex<T> atanh(Complex<T> z) {
  const T x = ::fabs(z.real());
  const T y = ::fabs(z.imag());
  const T distance2 = (1 - x) * (1 - x) + y * y;
  const Complex<T> w = internal::IsModerateSquare(distance2)
                           ? Complex<T>(T(0.25) * ::log1p(internal::Quotient(4 * x, distance2)),
                                        T(0.5) * ::atan2(2 * y, ::fma(-y, y, ::fma(-x, x, T(1)))))
                           : internal::RareAtanh(x, y);
  return {::copysign(w.real(), z.real()), ::copysign(w.imag(), z.imag())};
}

// The cuts are the imaginary axis outside (-i, i).
template <typename T>
PHASOR_HOST_DEVICE Complex<T> atan(Complex<T> z) {
  return internal::Swap(atanh(internal::Swap(z)));
}

// NOLINTEND(readability-identifier-naming)

}  // namespace phasor

#endif  // PHASOR_COMPLEX_INVERSE_TRIGONOMETRIC_H_
