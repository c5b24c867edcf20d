#include "ops/matrix2_inverse.h"

#include <limits>
#include <optional>

#include "ops/arrays.h"
#include "plan/elementwise.h"

namespace phasor::ops {
namespace {

// Within a factor of two of |value|, with no intermediate that could leave the range.
plan::Value RoughSize(plan::Value value) {
  using plan::Op;
  if (!plan::IsComplex(value.dtype())) return plan::Apply(Op::kAbs, {value});
  return plan::Apply(Op::kMaximum, {plan::Apply(Op::kAbs, {plan::Apply(Op::kReal, {value})}),
                                    plan::Apply(Op::kAbs, {plan::Apply(Op::kImag, {value})})});
}

// A matrix in double precision, times a power of two that keeps its determinant in range.
struct ScaledMatrix {
  MatrixValue elements;
  std::optional<plan::Value> scale;  // None for single precision, whose products always fit.

  plan::Value Times(plan::Value value) const { return scale ? value * *scale : value; }
  plan::Value Over(plan::Value value) const { return scale ? value / *scale : value; }
};

ScaledMatrix ScaleMatrix(const MatrixValue& m) {
  if (plan::IsSingle(m.m00.dtype())) {
    return {MapElements(m, [](plan::Value x) { return InPrecision(x, plan::DType::kFloat64); })};
  }
  // Going by the products, not the elements, leaves diag(1e200, 1e-200) alone. Whatever a scale
  // pushes out of range is either negligible in the determinant or out of range in the inverse.
  const auto constant = [&](double c) { return m.m00.graph().Constant(c, plan::DType::kFloat64); };
  const MatrixValue sizes = MapElements(m, RoughSize);
  const plan::Value largest =
      plan::Apply(plan::Op::kMaximum, {sizes.m00 * sizes.m11, sizes.m01 * sizes.m10});
  const plan::Value largest_element =
      plan::Apply(plan::Op::kMaximum, {plan::Apply(plan::Op::kMaximum, {sizes.m00, sizes.m01}),
                                       plan::Apply(plan::Op::kMaximum, {sizes.m10, sizes.m11})});
  const plan::Value is_huge = plan::Apply(plan::Op::kLess, {constant(0x1p900), largest});
  const plan::Value is_tiny = plan::Apply(
      plan::Op::kAnd, {plan::Apply(plan::Op::kLess, {largest, constant(0x1p-900)}),
                       plan::Apply(plan::Op::kLess, {largest_element, constant(0x1p420)})});
  const plan::Value scale = plan::Select(is_huge, constant(0x1p-600),
                                         plan::Select(is_tiny, constant(0x1p600), constant(1)));
  return {MapElements(m, [&](plan::Value x) { return x * scale; }), scale};
}

}  // namespace

plan::Value SafeDeterminant(const MatrixValue& m) {
  const ScaledMatrix scaled = ScaleMatrix(m);
  return plan::Cast(scaled.Over(scaled.Over(Determinant(scaled.elements))), m.m00.dtype());
}

FlaggedInverse SafeInverse(const MatrixValue& m) {
  constexpr double kRounding = 4 * std::numeric_limits<double>::epsilon();
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  plan::Graph& graph = m.m00.graph();
  const ScaledMatrix scaled = ScaleMatrix(m);
  const plan::Value determinant = Determinant(scaled.elements);
  // A fused multiply-add leaves even equal products a rounding error apart, so zero is no test.
  const plan::Value noise = RoughSize(scaled.elements.m00 * scaled.elements.m11) * kRounding;
  const plan::Value regular =
      plan::Apply(plan::Op::kAnd, {plan::Apply(plan::Op::kLess, {noise, RoughSize(determinant)}),
                                   plan::Apply(plan::Op::kIsFinite, {determinant})});
  const plan::Value reciprocal =
      plan::Select(regular, graph.Constant(1, determinant.dtype()) / determinant,
                   graph.Constant({kNan, kNan}, determinant.dtype()));
  const auto element = [&](plan::Value cofactor) {
    return plan::Cast(scaled.Times(cofactor * reciprocal), m.m00.dtype());
  };
  return {MapElements(Adjugate(scaled.elements), element), plan::Apply(plan::Op::kNot, {regular})};
}

}  // namespace phasor::ops
