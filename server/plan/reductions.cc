#include "plan/reductions.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "plan/elementwise.h"
#include "plan/views.h"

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

// The narrowest dtype that holds the keys of `dtype`.
DType KeyTypeOf(DType dtype) {
  if (SizeOf(dtype) == 1) return DType::kUint8;
  return SizeOf(dtype) == 4 ? DType::kInt32 : DType::kInt64;
}

int64_t LeastKey(DType held) {
  if (held == DType::kUint8) return 0;
  return held == DType::kInt32 ? std::numeric_limits<int32_t>::min()
                               : std::numeric_limits<int64_t>::min();
}

Value SortRows(Value keys, DType held, int64_t k) {
  return AddReduction(Cast(keys, held), Reduction::kTopK, {keys.rank() - 1}, DType::kInt64, k);
}

// The k greatest of a row lie in the k chunks whose greatest are greatest, so one pass over the
// keys [rows, length] leaves only those chunks to sort.
Value SiftRows(Value keys, DType held, int64_t k) {
  Graph& graph = keys.graph();
  const int64_t rows = keys.extent(0);
  const int64_t length = keys.extent(1);
  const auto chunk =
      static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::sqrt(length / k))));
  const auto keys_at = [&](Value places) {
    const Value last = graph.Integer(length - 1);
    const Value found = Gather(keys, {graph.Iota(rows, 2), Apply(Op::kMinimum, {places, last})});
    return Select(Apply(Op::kLessEqual, {places, last}), found, graph.Integer(LeastKey(held)));
  };
  const auto places_in = [&](Value chunks) {
    return chunks * graph.Integer(chunk) + graph.Iota(chunk);
  };

  const Value chunked = length % chunk == 0
                            ? Reshape(keys, {rows, length / chunk, chunk})
                            : keys_at(places_in(graph.Iota(CeilDivide(length, chunk), 1)));
  const Value best = SortRows(Reduce(chunked, Reduction::kMax, {2}), held, k);
  // Back in their own order, so that ties still go to the earliest.
  const bool few_chunks = chunked.extent(1) <= std::numeric_limits<int32_t>::max();
  const Value order = SortRows(-best, few_chunks ? DType::kInt32 : DType::kInt64, k);
  const Value places = places_in(Reshape(TakeAlong(best, 1, order), {rows, k, 1}));
  const Shape flat = {rows, k * chunk};
  return TakeAlong(Reshape(places, flat), 1, SortRows(Reshape(keys_at(places), flat), held, k));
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
  const DType held = KeyTypeOf(value.dtype());
  Value keys = IsInexact(value.dtype()) ? Apply(Op::kSortKey, {value}) : Cast(value, DType::kInt64);
  keys = MoveAxis(keys, axis, value.rank() - 1);
  constexpr int64_t kWorthSifting = 32;
  if (keys.size() == 0 || keys.extent(-1) / k < kWorthSifting) return SortRows(keys, held, k);
  Shape shape = keys.shape();
  shape.back() = k;
  keys = Reshape(keys, {keys.size() / keys.extent(-1), keys.extent(-1)});
  return Reshape(SiftRows(keys, held, k), shape);
}

}  // namespace phasor::plan
