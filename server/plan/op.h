#ifndef PHASOR_PLAN_OP_H_
#define PHASOR_PLAN_OP_H_

#include <array>
#include <cstdint>
#include <string_view>

#include "plan/array_spec.h"

namespace phasor::plan {

// Every function that a formula can apply to elements. Each is `phasor::op::Name` from
// <phasor/elementwise.h>, which CPU loops and generated kernels both call.
//
// Columns: name, operands, the types it takes, its signature, and its rough cost in additions.
// clang-format off
#define PHASOR_PLAN_OPS(X)                          \
  X(Add,           2, kNumbers,  kSame,       1)    \
  X(Subtract,      2, kNumbers,  kSame,       1)    \
  X(Multiply,      2, kNumbers,  kSame,       3)    \
  X(PlainMultiply, 2, kComplex,  kSame,       2)    \
  X(Scale,         2, kComplex,  kByReal,     1)    \
  X(Divide,        2, kInexact,  kSame,      12)    \
  X(DivideByReal,  2, kComplex,  kByReal,    12)    \
  X(FloorDivide,   2, kReals,    kSame,      12)    \
  X(Modulo,        2, kReals,    kSame,      12)    \
  X(Power,         2, kNumbers,  kSame,      80)    \
  X(Negate,        1, kNumbers,  kSame,       1)    \
  X(Minimum,       2, kReals,    kSame,       1)    \
  X(Maximum,       2, kReals,    kSame,       1)    \
  X(Floor,         1, kFloats,   kSame,       1)    \
  X(Ceil,          1, kFloats,   kSame,       1)    \
  X(Rint,          1, kFloats,   kSame,       1)    \
  X(Equal,         2, kAnything, kToBool,     1)    \
  X(NotEqual,      2, kAnything, kToBool,     1)    \
  X(Less,          2, kReals,    kToBool,     1)    \
  X(LessEqual,     2, kReals,    kToBool,     1)    \
  X(IsNan,         1, kInexact,  kToBool,     1)    \
  X(IsFinite,      1, kInexact,  kToBool,     1)    \
  X(And,           2, kBits,     kSame,       1)    \
  X(Or,            2, kBits,     kSame,       1)    \
  X(Xor,           2, kBits,     kSame,       1)    \
  X(Not,           1, kBits,     kSame,       1)    \
  X(ShiftLeft,     2, kIntegers, kSame,       1)    \
  X(ShiftRight,    2, kIntegers, kSame,       1)    \
  X(BitCount,      1, kIntegers, kSame,       1)    \
  X(Select,        3, kAnything, kChoice,     1)    \
  X(Cast,          1, kAnything, kToAny,      1)    \
  X(SortKey,       1, kFloats,   kToInt64,    3)    \
  X(MakeComplex,   2, kFloats,   kToComplex,  0)    \
  X(Rect,          2, kFloats,   kToComplex, 30)    \
  X(Real,          1, kComplex,  kToReal,     0)    \
  X(Imag,          1, kComplex,  kToReal,     0)    \
  X(Conj,          1, kComplex,  kSame,       1)    \
  X(Abs,           1, kNumbers,  kToReal,    10)    \
  X(Abs2,          1, kComplex,  kToReal,     2)    \
  X(Angle,         1, kComplex,  kToReal,    30)    \
  X(Atan2,         2, kFloats,   kSame,      30)    \
  X(Hypot,         2, kFloats,   kSame,      12)    \
  X(UnitPhasor,    1, kFloats,   kToComplex, 25)    \
  X(Sqrt,          1, kInexact,  kSame,      20)    \
  X(Exp,           1, kInexact,  kSame,      30)    \
  X(Expm1,         1, kInexact,  kSame,      40)    \
  X(Log,           1, kInexact,  kSame,      40)    \
  X(Log1p,         1, kInexact,  kSame,      40)    \
  X(Log10,         1, kInexact,  kSame,      40)    \
  X(Sin,           1, kInexact,  kSame,      40)    \
  X(Cos,           1, kInexact,  kSame,      40)    \
  X(Tan,           1, kInexact,  kSame,      50)    \
  X(Sinh,          1, kInexact,  kSame,      40)    \
  X(Cosh,          1, kInexact,  kSame,      40)    \
  X(Tanh,          1, kInexact,  kSame,      50)    \
  X(Asin,          1, kInexact,  kSame,      80)    \
  X(Acos,          1, kInexact,  kSame,      80)    \
  X(Atan,          1, kInexact,  kSame,      80)    \
  X(Asinh,         1, kInexact,  kSame,      80)    \
  X(Acosh,         1, kInexact,  kSame,      80)    \
  X(Atanh,         1, kInexact,  kSame,      80)
// clang-format on

enum class Op : uint8_t {
#define PHASOR_PLAN_ENUMERATOR(name, ...) k##name,
  PHASOR_PLAN_OPS(PHASOR_PLAN_ENUMERATOR)
#undef PHASOR_PLAN_ENUMERATOR
};

// Sets of dtypes, one bit each. Arithmetic on integers is in int64; narrower ones are only stored.
enum class TypeSet : uint8_t {
  kIntegers = 0b0000'1000,
  kBits = 0b0000'1001,
  kFloats = 0b0011'0000,
  kReals = 0b0011'1000,
  kComplex = 0b1100'0000,
  kInexact = 0b1111'0000,
  kNumbers = 0b1111'1000,
  kAnything = 0b1111'1111,
};

// How an op's operand and result types follow from its type T.
enum class Signature : uint8_t {
  kSame,       // (T...) -> T
  kByReal,     // (T, real T) -> T
  kChoice,     // (bool, T, T) -> T
  kToBool,     // (T...) -> bool
  kToInt64,    // (T) -> int64
  kToReal,     // (T) -> real T
  kToComplex,  // (T...) -> complex T
  kToAny,      // (T) -> the type that the caller names
};

struct OpInfo {
  std::string_view name;
  int arity;
  TypeSet types;
  Signature signature;
  int cost;

  constexpr bool Takes(DType dtype) const {
    return (static_cast<int>(types) >> static_cast<int>(dtype) & 1) != 0;
  }
};

inline constexpr std::array kOpInfos = {
#define PHASOR_PLAN_INFO(name, arity, types, signature, cost) \
  OpInfo{#name, arity, TypeSet::types, Signature::signature, cost},
    PHASOR_PLAN_OPS(PHASOR_PLAN_INFO)
#undef PHASOR_PLAN_INFO
};

constexpr const OpInfo& InfoOf(Op op) { return kOpInfos[static_cast<int>(op)]; }

// What `op` gives for its type T. Not for a cast.
constexpr DType ResultType(Op op, DType dtype) {
  switch (InfoOf(op).signature) {
    case Signature::kToBool:
      return DType::kBool;
    case Signature::kToInt64:
      return DType::kInt64;
    case Signature::kToReal:
      return RealOf(dtype);
    case Signature::kToComplex:
      return ComplexOf(dtype);
    default:
      return dtype;
  }
}

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_OP_H_
