#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "ops/arrays.h"
#include "ops/spectrum.h"
#include "ops/steps.h"
#include "ops/validate.h"
#include "plan/elementwise.h"
#include "plan/reductions.h"
#include "plan/views.h"

namespace phasor::ops {
namespace {

plan::Value WidenIntegers(plan::Value value) {
  return plan::IsInexact(value.dtype()) ? value : plan::Cast(value, plan::DType::kInt64);
}

absl::Status CheckOrdered(std::string_view operation, plan::Value input) {
  if (!plan::IsComplex(input.dtype())) return absl::OkStatus();
  return Invalid("%s: the input is %s, which has no order; take abs, real or imag first", operation,
                 plan::NameOf(input.dtype()));
}

// Divides before it narrows, since a sum may overflow where its mean does not.
plan::Value MeanAlong(plan::Value input, const plan::Axes& axes) {
  const plan::Value sum =
      plan::Reduce(InPrecision(input, plan::DType::kFloat64), plan::Reduction::kSum, axes);
  const plan::Value mean = sum / static_cast<double>(PointsAlong(input.shape(), axes));
  return plan::IsInexact(input.dtype()) ? plan::Cast(mean, input.dtype()) : mean;
}

absl::StatusOr<plan::Value> ExtremeAlong(plan::Value input, plan::Reduction reduction,
                                         const plan::Axes& axes) {
  PHASOR_RETURN_IF_ERROR(CheckOrdered("reduce", input));
  if (PointsAlong(input.shape(), axes) == 0) {
    return Invalid("reduce: shape %s is empty along the axes, so it has no least or greatest",
                   plan::ToString(input.shape()));
  }
  const plan::Value result = plan::Reduce(WidenIntegers(input), reduction, axes);
  return reduction == plan::Reduction::kArgMax ? result : plan::Cast(result, input.dtype());
}

absl::StatusOr<plan::Value> ReduceAlong(plan::Value input, v1::Reduce::Kind kind,
                                        const plan::Axes& axes) {
  switch (kind) {
    case v1::Reduce::SUM:
      return plan::Reduce(WidenIntegers(input), plan::Reduction::kSum, axes);
    case v1::Reduce::MEAN:
      return MeanAlong(input, axes);
    case v1::Reduce::MIN:
      return ExtremeAlong(input, plan::Reduction::kMin, axes);
    case v1::Reduce::MAX:
      return ExtremeAlong(input, plan::Reduction::kMax, axes);
    case v1::Reduce::ARGMAX:
      return ExtremeAlong(input, plan::Reduction::kArgMax, axes);
    default:
      return UnknownChoice("reduce.kind", kind, "SUM, MEAN, MIN, MAX or ARGMAX");
  }
}

// Whether rounding the edges to float32 leaves them finite and distinct.
bool EdgesSuitFloat32(const v1::Histogram& histogram) {
  const double reach = std::max(-histogram.low(), histogram.high());
  if (reach > std::numeric_limits<float>::max()) return false;
  const auto farthest = static_cast<float>(reach);
  const double width = (histogram.high() - histogram.low()) / static_cast<double>(histogram.bins());
  return width >= farthest - std::nextafter(farthest, 0.0F);
}

// The bin of each value, or -1. An estimate finds the nearest edge, and as in NumPy the edge itself
// settles which side a value is on, once it is rounded to the precision of the data.
plan::Value BinOf(plan::Value input, const v1::Histogram& histogram) {
  using plan::Op;
  plan::Graph& graph = input.graph();
  const plan::Value x = plan::Cast(input, plan::DType::kFloat64);
  const auto bins = static_cast<double>(histogram.bins());
  const double span = histogram.high() - histogram.low();
  const bool single = plan::IsSingle(input.dtype()) && EdgesSuitFloat32(histogram);
  const plan::Value high =
      graph.Parameter(single ? static_cast<float>(histogram.high()) : histogram.high());
  const plan::Value low = graph.Parameter(histogram.low());
  const auto constant = [&](double c) { return graph.Constant(c, plan::DType::kFloat64); };
  const plan::Value estimate = plan::Apply(Op::kRint, {(x - low) * graph.Parameter(bins / span)});
  const plan::Value nearest = plan::Apply(
      Op::kMinimum, {plan::Apply(Op::kMaximum, {estimate, constant(0)}), constant(bins - 1)});
  // NumPy rounds the product before it adds `low`, and a fused multiply-add would not. Adding a
  // zero first rounds it, fused or not. No compiler may drop this one, since `low` might be NaN.
  const plan::Value zero = low - low;  // NOLINT(misc-redundant-expression)
  const plan::Value edge = (nearest * graph.Parameter(span / bins) + zero) + low;
  const plan::Value is_below =
      single ? plan::Apply(Op::kLess, {input, plan::Cast(edge, input.dtype())})
             : plan::Apply(Op::kLess, {x, edge});
  const plan::Value bin =
      plan::Cast(nearest, plan::DType::kInt64) - plan::Cast(is_below, plan::DType::kInt64);
  return plan::Select(plan::Apply(Op::kLessEqual, {x, high}), bin, graph.Integer(-1));
}

}  // namespace

absl::StatusOr<Outputs> LowerReduce(const v1::Reduce& reduce, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const plan::Value input, context.OnlyInput("reduce"));
  PHASOR_ASSIGN_OR_RETURN(const plan::Axes axes,
                          ResolveAxesOrAll("reduce.axes", reduce.axes(), input.rank()));
  PHASOR_ASSIGN_OR_RETURN(const plan::Value result, ReduceAlong(input, reduce.kind(), axes));
  if (!reduce.keep_dims()) return SingleOutput(result);
  plan::Shape shape = input.shape();
  for (const int axis : axes) shape[axis] = 1;
  return SingleOutput(plan::Reshape(result, shape));
}

absl::StatusOr<Outputs> LowerTopK(const v1::TopK& top_k, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const plan::Value input, context.OnlyInput("top_k"));
  PHASOR_RETURN_IF_ERROR(CheckOrdered("top_k", input));
  PHASOR_ASSIGN_OR_RETURN(
      const int axis,
      ResolveAxis("top_k.axis", top_k.has_axis() ? top_k.axis() : -1, input.rank()));
  if (top_k.k() < 1 || top_k.k() > input.extent(axis)) {
    return Invalid("top_k.k is %d; use 1 up to the extent of the axis, %d", top_k.k(),
                   input.extent(axis));
  }
  const plan::Value places =
      plan::MoveAxis(plan::TopK(input, axis, top_k.k()), input.rank() - 1, axis);
  return Outputs{{"values", plan::TakeAlong(input, axis, places)}, {"indices", places}};
}

absl::StatusOr<Outputs> LowerHistogram(const v1::Histogram& histogram, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const plan::Value input, context.OnlyInput("histogram"));
  PHASOR_RETURN_IF_ERROR(CheckOrdered("histogram", input));
  PHASOR_ASSIGN_OR_RETURN(const plan::Axes axes,
                          ResolveAxesOrAll("histogram.axes", histogram.axes(), input.rank()));
  const int64_t bins = histogram.bins();
  if (bins < 1) return Invalid("histogram.bins is %d; use 1 or more", bins);
  PHASOR_RETURN_IF_ERROR(CheckShape("histogram.bins", {bins}));
  const double density = static_cast<double>(bins) / (histogram.high() - histogram.low());
  if (!std::isfinite(density) || density <= 0) {
    return Invalid(
        "histogram.low is %g and histogram.high is %g; use finite numbers, low below high",
        histogram.low(), histogram.high());
  }
  return SingleOutput(plan::Histogram(BinOf(input, histogram), axes, bins));
}

}  // namespace phasor::ops
