#include "ops/formula_types.h"

#include <algorithm>
#include <variant>

#include "plan/elementwise.h"

namespace phasor::ops {

using plan::DType;

Subformula LiteralNumber(plan::Graph& graph, const Number& number) {
  return std::visit(
      plan::Overloaded{
          [&](bool flag) {
            return Subformula{plan::Cast(graph.Integer(flag ? 1 : 0), DType::kBool), true};
          },
          [&](int64_t n) {
            return Subformula{graph.Integer(n), true, static_cast<double>(n), n};
          },
          [&](double x) {
            return Subformula{graph.Constant(x, DType::kFloat64), true, x};
          },
          [&](std::complex<double> z) {
            return Subformula{graph.Constant(z, DType::kComplex128), true};
          }},
      number);
}

Subformula NamedNumber(plan::Graph& graph, const Number& number) {
  if (const auto* n = std::get_if<int64_t>(&number)) {
    return {.value = graph.IntegerParameter(*n), .weak = true, .integer = *n};
  }
  if (const auto* z = std::get_if<std::complex<double>>(&number)) {
    const plan::Value real = graph.Parameter(z->real());
    return {plan::Apply(plan::Op::kMakeComplex, {real, graph.Parameter(z->imag())}), true};
  }
  return {graph.Parameter(std::get<double>(number)), true};
}

DType CommonType(absl::Span<const Subformula> operands) {
  DType widest = DType::kBool;
  bool has_single_array = false;
  bool has_wider_array = false;  // With values that float32 cannot hold.
  for (const Subformula& operand : operands) {
    widest = std::max(widest, operand.dtype());
    if (operand.weak || operand.dtype() <= DType::kUint8) continue;
    (plan::IsSingle(operand.dtype()) ? has_single_array : has_wider_array) = true;
  }
  if (!plan::IsInexact(widest)) return widest == DType::kBool ? widest : DType::kInt64;
  const DType precision =
      has_single_array && !has_wider_array ? DType::kComplex64 : DType::kComplex128;
  return plan::IsComplex(widest) ? precision : plan::RealOf(precision);
}

DType ArithmeticType(absl::Span<const Subformula> operands) {
  return std::max(CommonType(operands), DType::kInt64);
}

DType InexactType(absl::Span<const Subformula> operands) {
  const DType dtype = CommonType(operands);
  return plan::IsInexact(dtype) ? dtype : DType::kFloat64;
}

}  // namespace phasor::ops
