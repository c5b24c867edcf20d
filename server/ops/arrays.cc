#include "ops/arrays.h"

#include <utility>

#include "plan/elementwise.h"

namespace phasor::ops {

plan::Value InPrecision(plan::Value value, plan::DType dtype) {
  return plan::Cast(value,
                    plan::IsComplex(value.dtype()) ? plan::ComplexOf(dtype) : plan::RealOf(dtype));
}

plan::Value IsBetween(plan::Value value, plan::Value low, plan::Value high) {
  return plan::Apply(plan::Op::kAnd, {plan::Apply(plan::Op::kLessEqual, {low, value}),
                                      plan::Apply(plan::Op::kLessEqual, {value, high})});
}

plan::Value CheckedIntegers(plan::Value value, int64_t low, int64_t high, std::string message) {
  using plan::Op;
  plan::Graph& graph = value.graph();
  const plan::Value whole = plan::Cast(value, plan::DType::kInt64);
  const plan::Value in_range = IsBetween(whole, graph.Integer(low), graph.Integer(high));
  if (!plan::IsInexact(value.dtype())) return graph.Check(whole, in_range, std::move(message));

  // 2^63 saturates to the greatest int64, which rounds back to 2^63 and so would pass for whole.
  const plan::Value is_whole = plan::Apply(
      Op::kAnd, {plan::Apply(Op::kEqual, {plan::Cast(whole, value.dtype()), value}),
                 plan::Apply(Op::kLess, {value, graph.Constant(0x1p63, value.dtype())})});
  const plan::Value valid = plan::Apply(Op::kAnd, {in_range, is_whole});
  return plan::Cast(graph.Check(value, valid, std::move(message)), plan::DType::kInt64);
}

}  // namespace phasor::ops
