#ifndef PHASOR_COMPLEX_EXPONENTIAL_H_
#define PHASOR_COMPLEX_EXPONENTIAL_H_

#include "phasor/complex/real.h"
#include "phasor/complex/type.h"
#include "phasor/config.h"

namespace phasor {
namespace internal {

// exp(x) as 2^exponent * (cosh r + sinh r) for a small r. One such split gives exp, expm1, sinh
// and cosh to about an ulp, and cannot overflow. CUDA's expf and sinhf are off by up to 2 and 3
// ulp, which leaves too little for the sine that multiplies them.
template <typename T>
struct SplitExp {
  int exponent;
  T head;       // The leading bits of r, exactly.
  T sinh_tail;  // sinh r - head.
  T cosh_tail;  // cosh r - 1.

  // exp(r) - 1.
  PHASOR_HOST_DEVICE T Excess() const { return head + (sinh_tail + cosh_tail); }
};

PHASOR_HOST_DEVICE constexpr double Factorial(int n) {
  double product = 1;
  for (int i = 2; i <= n; ++i) product *= i;
  return product;
}

// 1/n! + square/(n + 2)! + ..., as far as T can tell for a square up to (ln 2 / 2)^2.
template <int n, typename T>
PHASOR_HOST_DEVICE T TaylorTail(T square) {
  constexpr T kCoefficient = static_cast<T>(1 / Factorial(n));
  if constexpr (n >= (kIsSame<T, float> ? 6 : 12)) {
    return kCoefficient;
  } else {
    return kCoefficient + square * TaylorTail<n + 2>(square);
  }
}

// Requires |x| <= kExpSaturated.
template <typename T>
PHASOR_HOST_DEVICE SplitExp<T> Split(T x) {
  using Bits = typename Format<T>::Bits;
  // Adding this rounds to an integer, and leaves it in the low bits.
  constexpr T kShift = T(1.5) / Format<T>::kEpsilon;
  const T shifted = x * T(1 / kLn2) + kShift;
  const T count = shifted - kShift;
  const T head = x - count * Format<T>::kLn2High;
  const T low = count * -Format<T>::kLn2Low;
  const T r = head + low;
  const T square = r * r;
  return {static_cast<int>(BitCast<Bits>(shifted) - BitCast<Bits>(T(kShift))), head,
          low + r * square * TaylorTail<3>(square), square * TaylorTail<2>(square)};
}

// exp(x) * 2^exponent * z, for any x but NaN and |z| <= 1, with no overflow or underflow on the
// way.
template <typename T>
PHASOR_HOST_DEVICE Complex<T> TimesExp(Complex<T> z, T x, int exponent) {
  constexpr T kLimit = Format<T>::kExpSaturated;
  constexpr int kLift = 64;  // Makes a subnormal part normal before it is rounded.
  const SplitExp<T> split = Split(::fabs(x) > kLimit ? ::copysign(kLimit, x) : x);
  const Complex<T> lifted = z * PowerOfTwo<T>(kLift);
  const Complex<T> product = lifted * (1 + split.Excess());
  exponent += split.exponent - kLift;
  return {::ldexp(product.real(), exponent), ::ldexp(product.imag(), exponent)};
}

// exp(x) * unit, where `unit` is NaN or on the unit circle, and x is NaN or beyond kExpNormal.
template <typename T>
PHASOR_COLD Complex<T> RareExp(T x, Complex<T> unit, int exponent) {
  if (IsNan(x)) return {x, ZeroOrNan(unit.imag())};
  if (IsInf(x) && isnan(unit)) return x > 0 ? Complex<T>(x, Nan<T>()) : Complex<T>(0);
  return TimesExp(unit, x, exponent);
}

}  // namespace internal

// NOLINTBEGIN(readability-identifier-naming): as in <complex>.

template <typename T>
PHASOR_HOST_DEVICE Complex<T> exp(Complex<T> z) {
  const auto [sin, cos] = internal::SinCos(z.imag());
  if (!(::fabs(z.real()) <= internal::Format<T>::kExpNormal)) {
    return internal::RareExp<T>(z.real(), {cos, sin}, 0);
  }
  const internal::SplitExp<T> split = internal::Split(z.real());
  const T scale = internal::PowerOfTwo<T>(split.exponent);
  return Complex<T>(cos, sin) * (scale * (1 + split.Excess()));
}

// exp(z) - 1, accurate also where that is near 0.
template <typename T>
PHASOR_HOST_DEVICE Complex<T> expm1(Complex<T> z) {
  const T x = z.real();
  const auto [sin, cos] = internal::SinCos(z.imag());
  if (!(::fabs(x) <= internal::Format<T>::kExpNormal)) {
    return internal::RareExp<T>(x, {cos, sin}, 0) - 1;
  }
  const internal::SplitExp<T> split = internal::Split(x);
  const T scale = internal::PowerOfTwo<T>(split.exponent);
  const T exp_x = scale * (1 + split.Excess());
  if (split.exponent < -1 || cos < T(0.5)) return {::fma(exp_x, cos, T(-1)), exp_x * sin};
  const T expm1_x = ::copysign((scale - 1) + scale * split.Excess(), x);
  const T versine = internal::Quotient(sin * sin, 1 + cos);
  return {::fma(expm1_x, cos, -versine), exp_x * sin};
}

// NOLINTEND(readability-identifier-naming)

}  // namespace phasor

#endif  // PHASOR_COMPLEX_EXPONENTIAL_H_
