#include "ops/spectrum.h"

#include <algorithm>
#include <cmath>

#include "ops/validate.h"
#include "plan/elementwise.h"
#include "plan/views.h"

namespace phasor::ops {

absl::StatusOr<double> NormFactor(std::string_view field, v1::Norm norm, bool inverse,
                                  int64_t points) {
  const auto n = static_cast<double>(points);
  switch (norm) {
    case v1::NORM_UNSPECIFIED:
    case v1::BACKWARD:
      return inverse ? 1 / n : 1.0;
    case v1::ORTHO:
      return 1 / std::sqrt(n);
    case v1::FORWARD:
      return inverse ? 1.0 : 1 / n;
    default:
      return UnknownChoice(field, norm, "BACKWARD, ORTHO or FORWARD");
  }
}

plan::Value Rescale(plan::Value value, double factor) {
  return factor == 1 ? value : value * factor;
}

plan::Value FftShift(plan::Value value, absl::Span<const int> axes, bool inverse) {
  for (const int axis : axes) {
    const int64_t n = value.extent(axis);
    if (n > 1) value = plan::Slice(value, axis, inverse ? n / 2 : n - n / 2, n);
  }
  return value;
}

plan::Value FftIndices(plan::Graph& graph, int64_t length) {
  const plan::Value index = graph.Iota(length);
  const plan::Value rising = plan::Apply(plan::Op::kLess, {index, graph.Integer((length + 1) / 2)});
  return plan::Select(rising, index, index - graph.Integer(length));
}

plan::Value RootsOfUnity(plan::Value powers, int modulus, plan::DType dtype) {
  constexpr int64_t kLargestTable = 1 << 16;
  const auto root = [&](plan::Value power) {
    const plan::Value turns = plan::Cast(power, plan::DType::kFloat64) / modulus;
    return plan::Cast(plan::UnitPhasor(turns, plan::DType::kComplex128), dtype);
  };
  if (modulus > std::min(kLargestTable, powers.size())) return root(powers);
  return plan::Gather(plan::Materialize(root(powers.graph().Iota(modulus))), {powers});
}

int64_t PointsAlong(const plan::Shape& shape, const plan::Axes& axes) {
  int64_t points = 1;
  for (const int axis : axes) points *= shape[axis];
  return points;
}

}  // namespace phasor::ops
