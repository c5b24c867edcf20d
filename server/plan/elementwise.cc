#include "plan/elementwise.h"

#include <utility>

namespace phasor::plan {
namespace {

Value Combine(Op op, Value a, Value b) {
  const DType dtype = IsComplex(a.dtype()) ? a.dtype() : b.dtype();
  return Apply(op, {Cast(a, dtype), Cast(b, dtype)});
}

Value RealConstantLike(Value like, double value) {
  return like.graph().Constant(value, RealOf(like.dtype()));
}

}  // namespace

Value Apply(Op op, absl::Span<const Value> operands) {
  const DType dtype = operands[InfoOf(op).signature == Signature::kChoice ? 1 : 0].dtype();
  Node node = {node::Apply{op}, {ResultType(op, dtype)}};
  for (const Value& operand : operands) {
    node.spec.shape = BroadcastShapes(node.spec.shape, operand.node().spec.shape).value();
    node.operands.push_back(operand.id());
  }
  return operands[0].graph().Add(std::move(node));
}

Value Cast(Value value, DType dtype) {
  if (value.dtype() == dtype) return value;
  return value.graph().Add({node::Apply{Op::kCast}, {dtype, value.shape()}, {value.id()}});
}

Value operator+(Value a, Value b) { return Combine(Op::kAdd, a, b); }
Value operator-(Value a, Value b) { return Combine(Op::kSubtract, a, b); }
Value operator%(Value a, Value b) { return Apply(Op::kModulo, {a, b}); }
Value operator-(Value a) { return Apply(Op::kNegate, {a}); }

Value operator*(Value a, Value b) {
  if (!IsComplex(a.dtype())) std::swap(a, b);
  if (!IsComplex(a.dtype())) return Apply(Op::kMultiply, {a, b});
  return Apply(IsComplex(b.dtype()) ? Op::kPlainMultiply : Op::kScale, {a, b});
}

Value operator/(Value a, Value b) {
  if (IsComplex(a.dtype()) && !IsComplex(b.dtype())) return Apply(Op::kDivideByReal, {a, b});
  return Combine(IsInexact(a.dtype()) ? Op::kDivide : Op::kFloorDivide, a, b);
}

Value operator+(Value a, double b) { return a + RealConstantLike(a, b); }
Value operator-(Value a, double b) { return a - RealConstantLike(a, b); }
Value operator*(Value a, double b) { return a * RealConstantLike(a, b); }
Value operator/(Value a, double b) { return a / RealConstantLike(a, b); }
Value operator%(Value a, double b) { return a % RealConstantLike(a, b); }

Value conj(Value value) { return IsComplex(value.dtype()) ? Apply(Op::kConj, {value}) : value; }

Value UnitPhasor(Value turns, DType dtype) {
  const Value fraction = turns - Apply(Op::kRint, {turns});
  return Apply(Op::kUnitPhasor, {Cast(fraction, RealOf(dtype))});
}

}  // namespace phasor::plan
