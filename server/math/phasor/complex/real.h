#ifndef PHASOR_COMPLEX_REAL_H_
#define PHASOR_COMPLEX_REAL_H_

#ifndef __CUDACC_RTC__
// Unlike <cmath>, these promise the global overloads that device code has.
#include <math.h>    // NOLINT(modernize-deprecated-headers)
#include <string.h>  // NOLINT(modernize-deprecated-headers)
#endif

#include "phasor/config.h"

// Constants and small tools on float and double. NVRTC has no standard library to take them from.
namespace phasor::internal {

template <typename A, typename B>
inline constexpr bool kIsSame = false;
template <typename A>
inline constexpr bool kIsSame<A, A> = true;

template <bool kCondition>
struct EnableIf {};
template <>
struct EnableIf<true> {
  using Type = int;
};
template <bool kCondition>
using Require = typename EnableIf<kCondition>::Type;

// Between kSmall and kLarge, a product of three numbers neither overflows nor underflows.
// exp(x) and exp(-x) are normal numbers up to kExpNormal; beyond kExpSaturated, their products
// with any sine overflow or vanish. kLn2High times any exponent is exact.
template <typename T>
struct Format;

template <>
struct Format<float> {
  using Bits = int;
  using UnsignedBits = unsigned;
  static constexpr int kFractionBits = 23;
  static constexpr int kExponentBias = 127;
  static constexpr float kEpsilon = 0x1p-23F;
  static constexpr float kMin = 0x1p-126F;
  static constexpr float kMax = 0x1.fffffep127F;
  static constexpr float kSmall = 0x1p-40F;
  static constexpr float kLarge = 0x1p40F;
  static constexpr float kExpNormal = 86;
  static constexpr float kExpSaturated = 200;
  static constexpr float kLn2High = 0x1.62e4p-1F;
  static constexpr float kLn2Low = 0x1.7f7d1cp-20F;
};

template <>
struct Format<double> {
  using Bits = long long;                   // NOLINT(google-runtime-int): NVRTC has no <cstdint>.
  using UnsignedBits = unsigned long long;  // NOLINT(google-runtime-int)
  static constexpr int kFractionBits = 52;
  static constexpr int kExponentBias = 1023;
  static constexpr double kEpsilon = 0x1p-52;
  static constexpr double kMin = 0x1p-1022;
  static constexpr double kMax = 0x1.fffffffffffffp1023;
  static constexpr double kSmall = 0x1p-300;
  static constexpr double kLarge = 0x1p300;
  static constexpr double kExpNormal = 707;
  static constexpr double kExpSaturated = 1500;
  static constexpr double kLn2High = 0x1.62e42feep-1;
  static constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
};

inline constexpr double kPi = 3.14159265358979323846;
inline constexpr double kLn2 = 0.69314718055994530942;

template <typename To, typename From>
PHASOR_HOST_DEVICE To BitCast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

template <typename T>
PHASOR_HOST_DEVICE T Infinity() {
  return BitCast<float>(0x7f800000);
}

template <typename T>
PHASOR_HOST_DEVICE T Nan() {
  return BitCast<float>(0x7fc00000);
}

template <typename T>
PHASOR_HOST_DEVICE bool IsNan(T x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

template <typename T>
PHASOR_HOST_DEVICE bool IsInf(T x) {
  return ::fabs(x) > Format<T>::kMax;
}

template <typename T>
PHASOR_HOST_DEVICE bool IsFinite(T x) {
  return ::fabs(x) <= Format<T>::kMax;
}

// Whether x lies between kSmall and kLarge. False for NaN.
template <typename T>
PHASOR_HOST_DEVICE bool IsModerate(T x) {
  return x >= Format<T>::kSmall && x <= Format<T>::kLarge;
}

// Whether the square root of `square` does.
template <typename T>
PHASOR_HOST_DEVICE bool IsModerateSquare(T square) {
  return square >= Format<T>::kSmall * Format<T>::kSmall &&
         square <= Format<T>::kLarge * Format<T>::kLarge;
}

// A zero as it is, and NaN for anything else: the product of x and an unknown finite number.
template <typename T>
PHASOR_HOST_DEVICE T ZeroOrNan(T x) {
  return x == 0 ? x : Nan<T>();
}

// 2^exponent, which must be a normal number.
template <typename T>
PHASOR_HOST_DEVICE T PowerOfTwo(int exponent) {
  const typename Format<T>::UnsignedBits biased = exponent + Format<T>::kExponentBias;
  return BitCast<T>(biased << Format<T>::kFractionBits);
}

// The next three require that the divisor or radicand be positive, and that it and its reciprocal
// be normal. That spares the GPU the range checks of its own division and square root.

// 1 / x within an ulp.
template <typename T>
PHASOR_HOST_DEVICE T Reciprocal(T x) {
#ifdef __CUDA_ARCH__
  if constexpr (kIsSame<T, float>) {
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
  }
#endif
  return 1 / x;
}

template <typename T>
PHASOR_HOST_DEVICE T Quotient(T x, T divisor) {
#ifdef __CUDA_ARCH__
  if constexpr (kIsSame<T, float>) {
    const T reciprocal = Reciprocal(divisor);
    const T estimate = x * reciprocal;
    return ::fma(-::fma(estimate, divisor, -x), reciprocal, estimate);
  }
#endif
  return x / divisor;
}

template <typename T>
PHASOR_HOST_DEVICE T Root(T x) {
#ifdef __CUDA_ARCH__
  if constexpr (kIsSame<T, float>) {
    T reciprocal = x;
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(reciprocal));
    const T estimate = x * reciprocal;
    return ::fma(::fma(-estimate, estimate, x), reciprocal * T(0.5), estimate);
  }
#endif
  return ::sqrt(x);
}

// A rounded result, and what the rounding dropped.
template <typename T>
struct Compensated {
  T value;
  T error;
};

template <typename T>
PHASOR_HOST_DEVICE Compensated<T> ExactSum(T a, T b) {
  const T sum = a + b;
  const T b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

template <typename T>
PHASOR_HOST_DEVICE Compensated<T> ExactSquare(T x) {
  const T square = ::fma(x, x, T(0));  // A compiler could fuse a plain x * x into a later sum.
  return {square, ::fma(x, x, -square)};
}

// a b + c d within 1.5 ulp, however much cancels (Kahan's algorithm).
template <typename T>
PHASOR_HOST_DEVICE T SumOfProducts(T a, T b, T c, T d) {
  const T product = c * d;
  return ::fma(a, b, product) - ::fma(-c, d, product);
}

template <typename T>
struct SineCosine {
  T sin;
  T cos;
};

template <typename T>
PHASOR_HOST_DEVICE SineCosine<T> SinCos(T angle) {
#ifdef __CUDA_ARCH__
  SineCosine<T> result;
  ::sincos(angle, &result.sin, &result.cos);
  return result;
#else
  return {::sin(angle), ::cos(angle)};
#endif
}

}  // namespace phasor::internal

#endif  // PHASOR_COMPLEX_REAL_H_
