#ifndef PHASOR_ELEMENTWISE_H_
#define PHASOR_ELEMENTWISE_H_

#include "phasor/complex.h"
#include "phasor/config.h"

// The functions that formulas apply to elements, with NumPy's meaning. The element types are bool,
// unsigned char, int, Int64, float, double and Complex of the last two; integer arithmetic is in
// Int64 and wraps. No input causes a trap or undefined behaviour.
namespace phasor::op {

using Int64 = long;            // NOLINT(google-runtime-int): NVRTC has no <cstdint>.
using Uint64 = unsigned long;  // NOLINT(google-runtime-int)
static_assert(sizeof(Int64) == 8);

template <typename T>
inline constexpr bool kIsComplex = false;
template <typename T>
inline constexpr bool kIsComplex<Complex<T>> = true;

template <typename T>
inline constexpr bool kIsFloat = internal::kIsSame<T, float> || internal::kIsSame<T, double>;

// clang-format off

// Arithmetic.
template <typename T> PHASOR_HOST_DEVICE T Add(T a, T b) { return a + b; }
template <typename T> PHASOR_HOST_DEVICE T Subtract(T a, T b) { return a - b; }
template <typename T> PHASOR_HOST_DEVICE T Multiply(T a, T b) { return a * b; }
template <typename T> PHASOR_HOST_DEVICE T Divide(T a, T b) { return a / b; }
template <typename T> PHASOR_HOST_DEVICE T Negate(T a) { return -a; }
template <typename T> PHASOR_HOST_DEVICE T Abs(T a) { return ::fabs(a); }
PHASOR_HOST_DEVICE Int64 Add(Int64 a, Int64 b) { return Int64(Uint64(a) + Uint64(b)); }
PHASOR_HOST_DEVICE Int64 Subtract(Int64 a, Int64 b) { return Int64(Uint64(a) - Uint64(b)); }
PHASOR_HOST_DEVICE Int64 Multiply(Int64 a, Int64 b) { return Int64(Uint64(a) * Uint64(b)); }
PHASOR_HOST_DEVICE Int64 Negate(Int64 a) { return Int64(0 - Uint64(a)); }
PHASOR_HOST_DEVICE Int64 Abs(Int64 a) { return a < 0 ? Negate(a) : a; }

// Complex numbers.
template <typename T> PHASOR_HOST_DEVICE Complex<T> MakeComplex(T x, T y) { return {x, y}; }
template <typename T> PHASOR_HOST_DEVICE Complex<T> Rect(T r, T angle) { return polar(r, angle); }
template <typename T> PHASOR_HOST_DEVICE T PlainMultiply(T z, T w) { return PlainProduct(z, w); }
template <typename T> PHASOR_HOST_DEVICE Complex<T> Scale(Complex<T> z, T x) { return z * x; }
template <typename T> PHASOR_HOST_DEVICE Complex<T> DivideByReal(Complex<T> z, T x) { return z / x; }
template <typename T> PHASOR_HOST_DEVICE T Real(Complex<T> z) { return z.real(); }
template <typename T> PHASOR_HOST_DEVICE T Imag(Complex<T> z) { return z.imag(); }
template <typename T> PHASOR_HOST_DEVICE T Conj(T z) { return conj(z); }
template <typename T> PHASOR_HOST_DEVICE T Abs(Complex<T> z) { return abs(z); }
template <typename T> PHASOR_HOST_DEVICE T Abs2(Complex<T> z) { return abs2(z); }
template <typename T> PHASOR_HOST_DEVICE T Angle(Complex<T> z) { return arg(z); }
using phasor::UnitPhasor;

// Comparisons and choices. Minimum and Maximum are NaN if either operand is.
template <typename T> PHASOR_HOST_DEVICE bool Equal(T a, T b) { return a == b; }
template <typename T> PHASOR_HOST_DEVICE bool NotEqual(T a, T b) { return a != b; }
template <typename T> PHASOR_HOST_DEVICE bool Less(T a, T b) { return a < b; }
template <typename T> PHASOR_HOST_DEVICE bool LessEqual(T a, T b) { return a <= b; }
template <typename T> PHASOR_HOST_DEVICE bool IsNan(T a) { return internal::IsNan(a); }
template <typename T> PHASOR_HOST_DEVICE bool IsFinite(T a) { return internal::IsFinite(a); }
template <typename T> PHASOR_HOST_DEVICE bool IsFinite(Complex<T> z) { return isfinite(z); }
template <typename T> PHASOR_HOST_DEVICE T Minimum(T a, T b) { return a < b || IsNan(a) ? a : b; }
template <typename T> PHASOR_HOST_DEVICE T Maximum(T a, T b) { return a > b || IsNan(a) ? a : b; }
template <typename T> PHASOR_HOST_DEVICE T Select(bool first, T a, T b) { return first ? a : b; }

// Bits. A shift by less than 0 or more than 63 shifts everything out.
template <typename T> PHASOR_HOST_DEVICE T And(T a, T b) { return a & b; }
template <typename T> PHASOR_HOST_DEVICE T Or(T a, T b) { return a | b; }
template <typename T> PHASOR_HOST_DEVICE T Xor(T a, T b) { return a ^ b; }
PHASOR_HOST_DEVICE bool Not(bool a) { return !a; }
PHASOR_HOST_DEVICE Int64 Not(Int64 a) { return ~a; }
PHASOR_HOST_DEVICE Int64 ShiftLeft(Int64 a, Int64 n) { return Uint64(n) < 64 ? Int64(Uint64(a) << n) : 0; }
PHASOR_HOST_DEVICE Int64 ShiftRight(Int64 a, Int64 n) { return a >> (Uint64(n) < 64 ? n : 63); }

// Functions of floats.
template <typename T> PHASOR_HOST_DEVICE T Floor(T a) { return ::floor(a); }
template <typename T> PHASOR_HOST_DEVICE T Ceil(T a) { return ::ceil(a); }
template <typename T> PHASOR_HOST_DEVICE T Rint(T a) { return ::rint(a); }
template <typename T> PHASOR_HOST_DEVICE T Atan2(T y, T x) { return ::atan2(y, x); }
template <typename T> PHASOR_HOST_DEVICE T Hypot(T x, T y) { return ::hypot(x, y); }

// clang-format on

// Functions of floats and of complex numbers, whose overloads argument-dependent lookup adds.
#define PHASOR_OP_FUNCTION(Name, function) \
  template <typename T>                    \
  PHASOR_HOST_DEVICE T Name(T a) {         \
    using ::function;                      \
    return function(a);                    \
  }
PHASOR_OP_FUNCTION(Sqrt, sqrt)
PHASOR_OP_FUNCTION(Exp, exp)
PHASOR_OP_FUNCTION(Expm1, expm1)
PHASOR_OP_FUNCTION(Log, log)
PHASOR_OP_FUNCTION(Log1p, log1p)
PHASOR_OP_FUNCTION(Log10, log10)
PHASOR_OP_FUNCTION(Sin, sin)
PHASOR_OP_FUNCTION(Cos, cos)
PHASOR_OP_FUNCTION(Tan, tan)
PHASOR_OP_FUNCTION(Sinh, sinh)
PHASOR_OP_FUNCTION(Cosh, cosh)
PHASOR_OP_FUNCTION(Tanh, tanh)
PHASOR_OP_FUNCTION(Asin, asin)
PHASOR_OP_FUNCTION(Acos, acos)
PHASOR_OP_FUNCTION(Atan, atan)
PHASOR_OP_FUNCTION(Asinh, asinh)
PHASOR_OP_FUNCTION(Acosh, acosh)
PHASOR_OP_FUNCTION(Atanh, atanh)
#undef PHASOR_OP_FUNCTION

// The number of ones in |a|.
PHASOR_HOST_DEVICE Int64 BitCount(Int64 a) {
#ifdef __CUDA_ARCH__
  return __popcll(Abs(a));
#else
  return __builtin_popcountl(Abs(a));
#endif
}

// The remainder with the sign of b. An integer modulo 0 is 0.
template <typename T>
PHASOR_HOST_DEVICE T Modulo(T a, T b) {
  T remainder = 0;
  if constexpr (kIsFloat<T>) {
    remainder = ::fmod(a, b);
    if (remainder == 0) return ::copysign(remainder, b);
  } else if (b != 0 && b != -1) {
    remainder = a % b;
  }
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

// The quotient that goes with Modulo. An integer divided by 0 is 0.
PHASOR_HOST_DEVICE Int64 FloorDivide(Int64 a, Int64 b) {
  if (b == 0) return 0;
  if (b == -1) return Negate(a);
  return a / b - Int64(a % b != 0 && (a < 0) != (b < 0));
}

template <typename T>
PHASOR_HOST_DEVICE T FloorDivide(T a, T b) {
  if (b == 0) return a / b;
  // floor(a / b) would be one too large where the division rounds up to an integer.
  const T remainder = ::fmod(a, b);
  const T quotient = (a - remainder) / b - T(remainder != 0 && (remainder < 0) != (b < 0));
  if (quotient == 0) return ::copysign(quotient, a / b);
  const T below = ::floor(quotient);
  return quotient - below > T(0.5) ? below + 1 : below;
}

// A negative power of an integer is truncated: it is 0 unless the base is 1 or -1.
PHASOR_HOST_DEVICE Int64 Power(Int64 base, Int64 exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  Int64 product = 1;
  for (Uint64 bits = exponent; bits != 0; bits /= 2) {
    if (bits % 2 != 0) product = Multiply(product, base);
    base = Multiply(base, base);
  }
  return product;
}

template <typename T>
PHASOR_HOST_DEVICE T Power(T base, T exponent) {
  if constexpr (kIsComplex<T>) {
    return pow(base, exponent);
  } else {
    return exponent == 2 ? base * base : ::pow(base, exponent);
  }
}

// An integer that orders as `a` does, with -0 equal to 0 and every NaN greatest. The key of a
// float fits in 32 bits.
template <typename T>
PHASOR_HOST_DEVICE Int64 SortKey(T a) {
  if constexpr (kIsFloat<T>) {
    using Bits = typename internal::Format<T>::Bits;
    const Bits size = internal::BitCast<Bits>(IsNan(a) ? internal::Nan<T>() : ::fabs(a));
    return a < 0 ? -size : size;
  } else {
    return a;
  }
}

// Truncates towards zero, to the nearest integer that `To` holds. NaN gives 0.
template <typename To, typename From>
PHASOR_HOST_DEVICE To SaturatingCast(From a) {
  constexpr bool kSigned = To(-1) < To(1);
  constexpr To kHighest = To(~Uint64{0} >> (64 - 8 * sizeof(To) + kSigned));
  constexpr To kLowest = To(~kHighest);
  if (a >= From(kHighest)) return kHighest;
  if (a <= From(kLowest)) return kLowest;
  return IsNan(a) ? To(0) : To(a);
}

// Converts between any two element types. Anything but zero is true, a complex number otherwise
// loses its imaginary part, a float saturates, and an integer wraps.
template <typename To, typename From>
PHASOR_HOST_DEVICE To Cast(From a) {
  if constexpr (internal::kIsSame<To, bool>) {
    return a != From(0);
  } else if constexpr (kIsComplex<From> && !kIsComplex<To>) {
    return Cast<To>(a.real());
  } else if constexpr (kIsComplex<To> && !kIsComplex<From>) {
    return To(Cast<typename To::value_type>(a));
  } else if constexpr (kIsFloat<From> && !kIsFloat<To>) {
    return SaturatingCast<To>(a);
  } else {
    return static_cast<To>(a);
  }
}

}  // namespace phasor::op

#endif  // PHASOR_ELEMENTWISE_H_
