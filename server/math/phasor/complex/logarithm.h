#ifndef PHASOR_COMPLEX_LOGARITHM_H_
#define PHASOR_COMPLEX_LOGARITHM_H_

#include "phasor/complex/arithmetic.h"
#include "phasor/complex/polar.h"
#include "phasor/complex/real.h"
#include "phasor/complex/type.h"
#include "phasor/config.h"

namespace phasor {
namespace internal {

// log |z| for a moderate |z|. It carries |z|^2 in three parts, because near the unit circle the
// answer lies wholly in what rounding would drop.
template <typename T>
PHASOR_HOST_DEVICE T LogAbs(Complex<T> z) {
  const Compensated<T> x2 = ExactSquare(z.real());
  const Compensated<T> y2 = ExactSquare(z.imag());
  const Compensated<T> high = ExactSum(x2.value, y2.value);
  const T rough_excess = high.value - 1;
  if (rough_excess * rough_excess >= Format<T>::kEpsilon / 2) {
    const T dropped = high.error + (x2.error + y2.error);
    return T(0.5) * (::log(high.value) + dropped * Reciprocal(high.value));
  }
  const Compensated<T> low = ExactSum(x2.error, y2.error);
  const T excess = ((rough_excess + high.error) + low.value) + low.error;
  return T(0.5) * excess - T(0.25) * excess * excess;
}

// log |z| for any other z.
template <typename T>
PHASOR_COLD T RareLogAbs(Complex<T> z) {
  constexpr int kShift = Format<T>::kFractionBits + 1;
  const int exponent = Taxicab(z) > 1 ? kShift : -kShift;
  const Complex<T> scaled = z * PowerOfTwo<T>(-exponent);
  return ::log(::hypot(scaled.real(), scaled.imag())) + T(exponent) * T(kLn2);
}

// arg(z) for a moderate |z|, which needs none of atan2's special cases or divergent branches.
template <typename T>
PHASOR_HOST_DEVICE T ModerateArg(Complex<T> z) {
  const T x = ::fabs(z.real());
  const T y = ::fabs(z.imag());
  const bool steep = y > x;
  const bool left = z.real() < 0;
  const T nearest_axis = steep ? T(kPi / 2) : left ? T(kPi) : T(0);
  const T offset = ::atan(Quotient(steep ? x : y, steep ? y : x));
  return ::copysign(nearest_axis + (steep == left ? offset : -offset), z.imag());
}

// log z for any other z.
template <typename T>
PHASOR_COLD Complex<T> RareLog(Complex<T> z) {
  return {RareLogAbs(z), arg(z)};
}

}  // namespace internal

// NOLINTBEGIN(readability-identifier-naming): as in <complex>.

// The cut is the negative real axis. The real part is accurate by itself, also near |z| = 1.
template <typename T>
PHASOR_HOST_DEVICE Complex<T> log(Complex<T> z) {
  if (!internal::IsModerateSquare(abs2(z))) return internal::RareLog(z);
  return {internal::LogAbs(z), internal::ModerateArg(z)};
}

// log(1 + z), accurate also for a small z.
template <typename T>
PHASOR_HOST_DEVICE Complex<T> log1p(Complex<T> z) {
  const auto [x, dropped] = internal::ExactSum(T(1), z.real());
  const Complex<T> w(x, z.imag());
  if (!internal::IsModerateSquare(abs2(w))) return internal::RareLog(w);
  const T angle = internal::ModerateArg(w);
  // log(w + dropped) = log(w) + dropped / w, to within rounding.
  const T ratio = dropped * internal::Reciprocal(abs2(w));
  return {internal::LogAbs(w) + ratio * x, ::copysign(angle - ratio * z.imag(), angle)};
}

template <typename T>
PHASOR_HOST_DEVICE Complex<T> log10(Complex<T> z) {
  return log(z) * T(0.43429448190325182765);
}

// NOLINTEND(readability-identifier-naming)

}  // namespace phasor

#endif  // PHASOR_COMPLEX_LOGARITHM_H_
