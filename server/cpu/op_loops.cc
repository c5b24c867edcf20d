#include "cpu/op_loops.h"

#include <array>
#include <utility>

#include "cpu/element_types.h"
#include "cpu/fast_loops.h"
#include "cpu/simd.h"
#include "phasor/elementwise.h"

namespace phasor::cpu {
namespace {

using plan::DType;
using plan::Op;
using plan::Signature;

// Ops that cost more than this are library calls or full of branches: vectors would gain nothing.
constexpr int kMostVectorCost = 12;

template <Op kOp>
struct Function;

#define PHASOR_CPU_FUNCTION(name, ...)                      \
  template <>                                               \
  struct Function<Op::k##name> {                            \
    template <typename Result, typename... Args>            \
    [[gnu::always_inline]] static auto Call(Args... args) { \
      if constexpr (Op::k##name == Op::kCast) {             \
        return op::Cast<Result>(args...);                   \
      } else {                                              \
        return op::name(args...);                           \
      }                                                     \
    }                                                       \
  };
PHASOR_PLAN_OPS(PHASOR_CPU_FUNCTION)
#undef PHASOR_CPU_FUNCTION

constexpr DType OperandType(Op op, DType dtype, size_t operand) {
  const Signature signature = InfoOf(op).signature;
  if (signature == Signature::kByReal && operand == 1) return RealOf(dtype);
  return signature == Signature::kChoice && operand == 0 ? DType::kBool : dtype;
}

// GCC vectorises neither loads of a bool nor copies of a whole struct, so elements move as bytes
// and as parts.
template <DType kDType>
[[gnu::always_inline]] inline ElementOf<kDType> ReadElement(const std::byte* array, int64_t i) {
  if constexpr (kDType == DType::kBool) {
    return array[i] != std::byte{0};
  } else if constexpr (IsComplex(kDType)) {
    const auto* parts = reinterpret_cast<const ElementOf<RealOf(kDType)>*>(array);
    return {parts[2 * i], parts[2 * i + 1]};
  } else {
    return reinterpret_cast<const ElementOf<kDType>*>(array)[i];
  }
}

template <DType kDType>
[[gnu::always_inline]] inline void WriteElement(ElementOf<kDType> value, std::byte* array,
                                                int64_t i) {
  if constexpr (kDType == DType::kBool) {
    array[i] = std::byte{value};
  } else if constexpr (IsComplex(kDType)) {
    auto* parts = reinterpret_cast<ElementOf<RealOf(kDType)>*>(array);
    parts[2 * i] = op::Real(value);
    parts[2 * i + 1] = op::Imag(value);
  } else {
    reinterpret_cast<ElementOf<kDType>*>(array)[i] = value;
  }
}

template <Op kOp, DType kDType, DType kResult, size_t... kOperands>
struct ElementLoop {
  template <int kVectorBytes>
  static void Run(const std::byte* const* operands, std::byte* result, int64_t count) {
    const std::array<const std::byte*, sizeof...(kOperands)> arrays = {operands[kOperands]...};
#pragma GCC ivdep
    for (int64_t i = 0; i < count; ++i) {
      WriteElement<kResult>(
          Function<kOp>::template Call<ElementOf<kResult>>(
              ReadElement<OperandType(kOp, kDType, kOperands)>(arrays[kOperands], i)...),
          result, i);
    }
  }
};

template <Op kOp, DType kDType, DType kResult, size_t... kOperands>
OpLoop LoopFor(std::index_sequence<kOperands...>) {
  using Loop = ElementLoop<kOp, kDType, kResult, kOperands...>;
  if constexpr (InfoOf(kOp).cost <= kMostVectorCost) {
    return Versions<Loop>::For();
  } else {
    return &Loop::template Run<16>;
  }
}

template <Op kOp>
OpLoop FindLoop(DType dtype, DType result) {
  return VisitDType(dtype, [&]<DType kDType>(std::integral_constant<DType, kDType>) -> OpLoop {
    using Operands = std::make_index_sequence<InfoOf(kOp).arity>;
    if constexpr (!InfoOf(kOp).Takes(kDType)) {
      return nullptr;
    } else if constexpr (kOp == Op::kCast) {
      return VisitDType(result, []<DType kResult>(std::integral_constant<DType, kResult>) {
        return LoopFor<kOp, kDType, kResult>(Operands());
      });
    } else {
      return LoopFor<kOp, kDType, plan::ResultType(kOp, kDType)>(Operands());
    }
  });
}

}  // namespace

OpLoop FindOpLoop(Op op, DType dtype, DType result) {
  if (const OpLoop fast = FindFastLoop(op, dtype)) return fast;
#define PHASOR_CPU_FINDER(name, ...) &FindLoop<Op::k##name>,
  constexpr std::array kFinders = {PHASOR_PLAN_OPS(PHASOR_CPU_FINDER)};
#undef PHASOR_CPU_FINDER
  return kFinders[static_cast<int>(op)](dtype, result);
}

}  // namespace phasor::cpu
