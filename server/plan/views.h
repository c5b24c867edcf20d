#ifndef PHASOR_PLAN_VIEWS_H_
#define PHASOR_PLAN_VIEWS_H_

#include "plan/graph.h"

// Rearrangements. Most cost nothing, since fusion turns them into index arithmetic. Axes count
// from 0 here, never from the end.
namespace phasor::plan {

// The last `count` of `rank` axes, in rising order.
Axes LastAxes(int count, int rank);

// The product of the extents from axis `first` up to, but without, `last`.
int64_t ExtentsIn(Value value, int first, int last);

// The int64 values 0, 1, ... length - 1, laid to broadcast along an axis of `like`.
Value IotaAlong(Value like, int axis, int64_t length);

// Requires an equal element count.
Value Reshape(Value value, Shape shape);

// Reads pairs of floats along the last axis as complex numbers, or the reverse. Requires a last
// axis, of even extent for floats.
Value Bitcast(Value value);

// Axis i of the result is axis axes[i] of `value`. Requires a permutation.
Value Transpose(Value value, Axes axes);

// NumPy's moveaxis.
Value MoveAxis(Value value, int from, int to);

// Requires that `value` broadcasts to `shape`.
Value Broadcast(Value value, const Shape& shape);

// result[i] = value[start + i * step] for i < count. With step 1 and count <= n it may run past
// the end and wraps round, which also makes it a roll; any other slice must stay in range.
Value Slice(Value value, int axis, int64_t start, int64_t count, int64_t step = 1);

// The inverse of a slice: result[(start + i) % length] = value[i], and zero elsewhere.
// Requires 0 <= start <= length and n <= length.
Value Pad(Value value, int axis, int64_t start, int64_t length);

// Slices or pads the end of an axis to `length`.
Value Resize(Value value, int axis, int64_t length);

// value[..., index, ...], without that axis.
Value At(Value value, int axis, int64_t index);

// result[i...] = value[indices[0][i...], indices[1][i...], ...]. Requires one int64 value for each
// axis, all broadcasting together. They must be in range: pass a caller's through Graph::Check.
Value Gather(Value value, absl::Span<const Value> indices);

// NumPy's take along one axis, with the same requirement.
Value Take(Value value, int axis, Value indices);

// NumPy's take_along_axis, likewise. Requires `indices` of the same rank as `value`.
Value TakeAlong(Value value, int axis, Value indices);

// result[k] = value[-k mod n] along each of `axes`.
Value Reflect(Value value, const Axes& axes);

// The spectrum of a real array from its half: extends the last of `axes` from length / 2 + 1 to
// `length` with result[k] = conj(value[-k]), where k is negated along all of `axes`.
Value Mirror(Value value, Axes axes, int64_t length);

// Joins values of one dtype and shape along a new axis.
Value Stack(absl::Span<const Value> values, int axis);

// The same value, computed once into memory rather than fused into its users.
Value Materialize(Value value);

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_VIEWS_H_
