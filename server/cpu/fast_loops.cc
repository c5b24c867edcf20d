#include "cpu/fast_loops.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <type_traits>

#include "cpu/simd.h"
#include "phasor/elementwise.h"

// The C library's functions, declared so that loops call their vector forms where it has them.
#if defined(__x86_64__) && !defined(__clang__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235
#define PHASOR_CPU_VECTOR_FUNCTION [[gnu::simd("notinbranch"), gnu::const]]
#else
#define PHASOR_CPU_VECTOR_FUNCTION
#endif

// clang-format off
#define PHASOR_CPU_LIBM_OPS(X)                                                                 \
  X(Exp, exp) X(Expm1, expm1) X(Log, log) X(Log1p, log1p)                                      \
  X(Sin, sin) X(Cos, cos) X(Tan, tan) X(Sinh, sinh) X(Cosh, cosh) X(Tanh, tanh)                \
  X(Asin, asin) X(Acos, acos) X(Atan, atan) X(Asinh, asinh) X(Acosh, acosh) X(Atanh, atanh)
// clang-format on

namespace phasor::cpu {
namespace libm {

#define PHASOR_CPU_DECLARE(Name, symbol)                                      \
  PHASOR_CPU_VECTOR_FUNCTION float Name(float) noexcept __asm__(#symbol "f"); \
  PHASOR_CPU_VECTOR_FUNCTION double Name(double) noexcept __asm__(#symbol);
PHASOR_CPU_LIBM_OPS(PHASOR_CPU_DECLARE)
#undef PHASOR_CPU_DECLARE
PHASOR_CPU_VECTOR_FUNCTION double Log10(double) noexcept __asm__("log10");
PHASOR_CPU_VECTOR_FUNCTION float Atan2(float, float) noexcept __asm__("atan2f");
PHASOR_CPU_VECTOR_FUNCTION double Atan2(double, double) noexcept __asm__("atan2");
PHASOR_CPU_VECTOR_FUNCTION float Pow(float, float) noexcept __asm__("powf");
PHASOR_CPU_VECTOR_FUNCTION double Pow(double, double) noexcept __asm__("pow");

}  // namespace libm

namespace {

// As wide as T, so that a loop can gather them in one vector.
template <typename T>
using Flags = std::conditional_t<sizeof(T) == 4, int32_t, int64_t>;

// Calls kAt(a, b, result) on the parts of each element, of which operands have kIn and results have
// kOut. The last vector is padded, as a scalar tail would round differently from the rest.
template <typename T, auto kAt, int kArity = 1, int kIn = 1, int kOut = 1>
struct PaddedLoop {
  template <int kVectorBytes>
  static void Run(const std::byte* const* operands, std::byte* result, int64_t count) {
    constexpr int64_t kLanes = kVectorBytes / sizeof(T);
    const auto* a = reinterpret_cast<const T*>(operands[0]);
    const auto* b = reinterpret_cast<const T*>(operands[kArity - 1]);
    const auto run = [](const T* x, const T* y, T* to, int64_t vectors) {
#pragma GCC ivdep
      for (int64_t i = 0; i < vectors * kLanes; ++i) kAt(x + i * kIn, y + i * kIn, to + i * kOut);
    };
    const int64_t whole = count / kLanes * kLanes;
    run(a, b, reinterpret_cast<T*>(result), count / kLanes);
    if (whole == count) return;
    std::array<std::array<T, 2 * kLanes>, 3> tail;
    for (auto& parts : tail) parts.fill(T{0.5});
    std::copy(a + whole * kIn, a + count * kIn, tail[0].begin());
    std::copy(b + whole * kIn, b + count * kIn, tail[1].begin());
    run(tail[0].data(), tail[1].data(), tail[2].data(), plan::CeilDivide(count - whole, kLanes));
    std::copy_n(tail[2].begin(), (count - whole) * kOut,
                reinterpret_cast<T*>(result) + whole * kOut);
  }
};

template <typename T, T (*kFunction)(T)>
void UnaryAt(const T* a, const T* /*b*/, T* result) {
  *result = kFunction(*a);
}

// In double, because the float form misses whole numbers at powers of ten.
template <typename T>
void Log10At(const T* a, const T* /*b*/, T* result) {
  *result = static_cast<T>(libm::Log10(*a));
}

template <typename T>
void Atan2At(const T* a, const T* b, T* result) {
  *result = libm::Atan2(*a, *b);
}

template <typename T>
void AngleAt(const T* z, const T* /*b*/, T* result) {
  *result = libm::Atan2(z[1], z[0]);
}

template <typename T>
void PowerAt(const T* a, const T* b, T* result) {
  const T power = libm::Pow(*a, *b);
  *result = *b == 2 ? *a * *a : power;
}

// Both parts are sines within a quarter turn of zero, which keeps every quarter turn exact.
template <typename T>
void UnitPhasorAt(const T* turns, const T* /*b*/, T* result) {
  constexpr T kTurn = 2 * std::numbers::pi_v<T>;
  const T fraction = *turns - std::rint(*turns);
  const T size = std::abs(fraction);
  const T cosine = libm::Sin(kTurn * (T{0.25} - size));
  const T sine = libm::Sin(kTurn * std::min(size, T{0.5} - size));
  result[0] = cosine;
  result[1] = fraction < 0 ? 0 - sine : sine;
}

// Spares a block of squares the call.
template <typename T>
struct PowerLoop {
  template <int kVectorBytes>
  static void Run(const std::byte* const* operands, std::byte* result, int64_t count) {
    const auto* bases = reinterpret_cast<const T*>(operands[0]);
    const auto* exponents = reinterpret_cast<const T*>(operands[1]);
    Flags<T> others = 0;
    for (int64_t i = 0; i < count; ++i) others |= exponents[i] != 2;
    if (others != 0)
      return PaddedLoop<T, &PowerAt<T>, 2>::template Run<kVectorBytes>(operands, result, count);
    for (int64_t i = 0; i < count; ++i) reinterpret_cast<T*>(result)[i] = bases[i] * bases[i];
  }
};

// Even in double, some vector forms miss powers of ten. The scalar one redoes each near miss.
struct DoubleLog10Loop {
  static bool IsNearMiss(double log) {
    const double miss = std::abs(log - std::rint(log));
    return (miss != 0) & (miss <= 4 * std::numeric_limits<double>::epsilon() * std::abs(log));
  }

  template <int kVectorBytes>
  static void Run(const std::byte* const* operands, std::byte* result, int64_t count) {
    constexpr int64_t kStep = 128;
    std::array<double, kStep> logs;  // Kept apart, as the result may overwrite the operand.
    for (int64_t first = 0; first < count; first += kStep) {
      const int64_t size = std::min(kStep, count - first);
      const std::byte* operand = operands[0] + first * sizeof(double);
      PaddedLoop<double, &Log10At<double>>::Run<kVectorBytes>(
          &operand, reinterpret_cast<std::byte*>(logs.data()), size);
      Flags<double> rare = 0;
      for (int64_t i = 0; i < size; ++i) rare |= IsNearMiss(logs[i]);
      for (int64_t i = 0; rare != 0 && i < size; ++i) {
        if (IsNearMiss(logs[i])) logs[i] = std::log10(reinterpret_cast<const double*>(operand)[i]);
      }
      std::copy_n(logs.begin(), size, reinterpret_cast<double*>(result) + first);
    }
  }
};

// Multiplies plainly, unless some product nearby needs more care.
template <typename T>
struct ProductLoop {
  static void Multiply(const T* a, const T* b, int64_t parts, T* to) {
    const auto multiply = [&](const auto& product) {
#pragma GCC ivdep
      for (int64_t i = 0; i < parts; i += 2) {
        const Complex<T> z = product(Complex<T>(a[i], a[i + 1]), Complex<T>(b[i], b[i + 1]));
        to[i] = z.real(), to[i + 1] = z.imag();
      }
    };
    Flags<T> rare = 0;
    for (int64_t i = 0; i < parts; ++i) {
      rare |= !(std::abs(a[i]) + std::abs(b[i]) <= internal::Format<T>::kLarge);
    }
    if (rare != 0) return multiply([](auto z, auto w) { return op::Multiply(z, w); });
    multiply([](auto z, auto w) { return op::PlainMultiply(z, w); });
  }

  template <int kVectorBytes>
  static void Run(const std::byte* const* operands, std::byte* result, int64_t count) {
    constexpr int64_t kParts = 512 / sizeof(T);  // So few that reads and writes of memory overlap.
    for (int64_t i = 0; i < 2 * count; i += kParts) {
      Multiply(reinterpret_cast<const T*>(operands[0]) + i,
               reinterpret_cast<const T*>(operands[1]) + i, std::min(kParts, 2 * count - i),
               reinterpret_cast<T*>(result) + i);
    }
  }
};

// Takes the root of the square, unless some square in the block would lose range.
template <typename T>
struct MagnitudeLoop {
  template <int kVectorBytes>
  static void Run(const std::byte* const* operands, std::byte* result, int64_t count) {
    const auto* parts = reinterpret_cast<const T*>(operands[0]);
    const auto at = [&](int64_t i) { return Complex<T>(parts[2 * i], parts[2 * i + 1]); };
    auto* to = reinterpret_cast<T*>(result);
    Flags<T> rare = 0;
    for (int64_t i = 0; i < count; ++i) {
      rare |= !internal::IsModerateSquare(abs2(at(i))) & (internal::Taxicab(at(i)) != 0);
    }
    if (rare != 0) {
      for (int64_t i = 0; i < count; ++i) to[i] = op::Abs(at(i));
    } else {
      for (int64_t i = 0; i < count; ++i) to[i] = std::sqrt(abs2(at(i)));
    }
  }
};

template <typename T>
OpLoop FindRealLoop(plan::Op op) {
  switch (op) {
#define PHASOR_CPU_CASE(Name, symbol) \
  case plan::Op::k##Name:             \
    return Versions<PaddedLoop<T, &UnaryAt<T, &libm::Name>>>::For();
    PHASOR_CPU_LIBM_OPS(PHASOR_CPU_CASE)
#undef PHASOR_CPU_CASE
    case plan::Op::kLog10:
      return std::is_same_v<T, double> ? Versions<DoubleLog10Loop>::For()
                                       : Versions<PaddedLoop<float, &Log10At<float>>>::For();
    case plan::Op::kAtan2:
      return Versions<PaddedLoop<T, &Atan2At<T>, 2>>::For();
    case plan::Op::kPower:
      return Versions<PowerLoop<T>>::For();
    case plan::Op::kUnitPhasor:
      return Versions<PaddedLoop<T, &UnitPhasorAt<T>, 1, 1, 2>>::For();
    default:
      return nullptr;
  }
}

template <typename T>
OpLoop FindComplexOpLoop(plan::Op op) {
  if (op == plan::Op::kMultiply) return Versions<ProductLoop<T>>::For();
  if (op == plan::Op::kAbs) return Versions<MagnitudeLoop<T>>::For();
  if (op == plan::Op::kAngle) return Versions<PaddedLoop<T, &AngleAt<T>, 1, 2>>::For();
  return nullptr;
}

}  // namespace

OpLoop FindFastLoop(plan::Op op, plan::DType dtype) {
  if (!IsInexact(dtype)) return nullptr;
  if (IsComplex(dtype)) {
    return IsSingle(dtype) ? FindComplexOpLoop<float>(op) : FindComplexOpLoop<double>(op);
  }
  return IsSingle(dtype) ? FindRealLoop<float>(op) : FindRealLoop<double>(op);
}

}  // namespace phasor::cpu
