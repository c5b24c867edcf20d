#ifndef PHASOR_COMPLEX_TRIGONOMETRIC_H_
#define PHASOR_COMPLEX_TRIGONOMETRIC_H_

#include "phasor/complex/exponential.h"
#include "phasor/complex/real.h"
#include "phasor/complex/type.h"
#include "phasor/config.h"

namespace phasor {
namespace internal {

// i conj(z). An odd function f that is real on the real axis gives -i f(i z) as Swap(f(Swap(z))).
template <typename T>
PHASOR_HOST_DEVICE Complex<T> Swap(Complex<T> z) {
  return {z.imag(), z.real()};
}

template <typename T>
struct Hyperbolic {
  T sinh;
  T cosh;
};

// Requires |x| <= kExpNormal.
template <typename T>
PHASOR_HOST_DEVICE Hyperbolic<T> SinhCosh(T x) {
  // The addition theorems, for |x| = exponent * ln 2 + r.
  const SplitExp<T> r = Split(::fabs(x));
  const T rising = PowerOfTwo<T>(r.exponent - 1);
  const T falling = PowerOfTwo<T>(-r.exponent - 1);
  const T sinh = rising - falling;
  const T cosh = rising + falling;
  const T dropped = (rising - cosh) + falling;
  return {::copysign((sinh + cosh * r.head) + (sinh * r.cosh_tail + cosh * r.sinh_tail), x),
          cosh + (sinh * r.head + (cosh * r.cosh_tail + (sinh * r.sinh_tail + dropped)))};
}

// sinh (if kOdd) or cosh of x + i y, given exp(i y), where that is NaN or x is beyond kExpNormal.
template <bool kOdd, typename T>
PHASOR_COLD Complex<T> RareSinhOrCosh(T x, Complex<T> unit) {
  if (x == 0) return kOdd ? Complex<T>(x, Nan<T>()) : Complex<T>(Nan<T>(), x);
  const Complex<T> half_exp = RareExp(::fabs(x), unit, -1);
  const T sign = ::copysign(T(1), x);
  return kOdd ? Complex<T>(sign * half_exp.real(), half_exp.imag())
              : Complex<T>(half_exp.real(), sign * half_exp.imag());
}

template <bool kOdd, typename T>
PHASOR_HOST_DEVICE Complex<T> SinhOrCosh(Complex<T> z) {
  const auto [sin, cos] = SinCos(z.imag());
  if (!(::fabs(z.real()) <= Format<T>::kExpNormal) || IsNan(cos)) {
    return RareSinhOrCosh<kOdd, T>(z.real(), {cos, sin});
  }
  const auto [sinh, cosh] = SinhCosh(z.real());
  return kOdd ? Complex<T>(sinh * cos, cosh * sin) : Complex<T>(cosh * cos, sinh * sin);
}

// tanh(x + i y), given sin y cos y, where that is NaN or sinh(x)^2 is near overflow.
template <typename T>
PHASOR_COLD Complex<T> RareTanh(T x, T sin_cos) {
  if (IsNan(x)) return {x, ZeroOrNan(sin_cos)};
  const T sign = ::copysign(T(1), x);
  if (IsNan(sin_cos)) return IsInf(x) ? Complex<T>(sign) : Complex<T>(ZeroOrNan(x), sin_cos);
  return {sign, TimesExp(Complex<T>(sin_cos), -2 * ::fabs(x), 2).real()};
}

}  // namespace internal

// NOLINTBEGIN(readability-identifier-naming): as in <complex>.

template <typename T>
PHASOR_HOST_DEVICE Complex<T> sinh(Complex<T> z) {
  return internal::SinhOrCosh</*kOdd=*/true>(z);
}

template <typename T>
PHASOR_HOST_DEVICE Complex<T> cosh(Complex<T> z) {
  return internal::SinhOrCosh</*kOdd=*/false>(z);
}

template <typename T>
PHASOR_HOST_DEVICE Complex<T> tanh(Complex<T> z) {
  const auto [sin, cos] = internal::SinCos(z.imag());
  if (!(::fabs(z.real()) <= internal::Format<T>::kExpNormal / 2) || internal::IsNan(cos)) {
    return internal::RareTanh(z.real(), sin * cos);
  }
  // Unlike cosh 2x + cos 2y, this denominator does not cancel near the poles.
  const auto [sinh, cosh] = internal::SinhCosh(z.real());
  const T denominator = ::fma(sinh, sinh, cos * cos);
  return {internal::Quotient(sinh * cosh, denominator), internal::Quotient(sin * cos, denominator)};
}

template <typename T>
PHASOR_HOST_DEVICE Complex<T> sin(Complex<T> z) {
  return internal::Swap(sinh(internal::Swap(z)));
}

template <typename T>
PHASOR_HOST_DEVICE Complex<T> cos(Complex<T> z) {
  return cosh(Complex<T>(-z.imag(), z.real()));
}

template <typename T>
PHASOR_HOST_DEVICE Complex<T> tan(Complex<T> z) {
  return internal::Swap(tanh(internal::Swap(z)));
}

// NOLINTEND(readability-identifier-naming)

}  // namespace phasor

#endif  // PHASOR_COMPLEX_TRIGONOMETRIC_H_
