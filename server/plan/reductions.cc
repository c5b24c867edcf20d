#include "plan/reductions.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "plan/elementwise.h"

namespace phasor::plan {
namespace {

Value AddReduction(Value value, Reduction reduction, Axes axes, DType dtype,
                   std::optional<int64_t> count = std::nullopt) {
  std::ranges::sort(axes);
  ArraySpec spec = {dtype};
  for (int axis = 0; axis < value.rank(); ++axis) {
    if (!std::ranges::binary_search(axes, axis)) spec.shape.push_back(value.extent(axis));
  }
  if (count) spec.shape.push_back(*count);
  if (value.size() == 0) return value.graph().Zeros(spec);
  return value.graph().Add(
      {node::Reduce{reduction, std::move(axes)}, std::move(spec), {value.id()}});
}

}  // namespace

Value Reduce(Value value, Reduction reduction, Axes axes) {
  const DType dtype = reduction == Reduction::kArgMax ? DType::kInt64 : value.dtype();
  return AddReduction(value, reduction, std::move(axes), dtype);
}

Value Histogram(Value bin, Axes axes, int64_t bins) {
  return AddReduction(bin, Reduction::kHistogram, std::move(axes), DType::kInt64, bins);
}

Value TopK(Value value, int axis, int64_t k) {
  return AddReduction(Apply(Op::kSortKey, {value}), Reduction::kTopK, {axis}, DType::kInt64, k);
}

}  // namespace phasor::plan
