#include "plan/views.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace phasor::plan {
namespace {

template <typename Action>
Value AddView(Action action, Value value, Shape shape) {
  return value.graph().Add({std::move(action), {value.dtype(), std::move(shape)}, {value.id()}});
}

Shape WithExtent(Value value, int axis, int64_t extent) {
  Shape shape = value.shape();
  shape[axis] = extent;
  return shape;
}

Value GatherInto(Shape shape, Value value, absl::Span<const Value> indices) {
  Node node = {node::Gather{}, {value.dtype(), std::move(shape)}, {value.id()}};
  for (const Value& index : indices) node.operands.push_back(index.id());
  return value.graph().Add(std::move(node));
}

// The index of each element along each axis.
std::vector<Value> OwnIndices(Value value) {
  std::vector<Value> indices(value.rank());
  for (int axis = 0; axis < value.rank(); ++axis) {
    indices[axis] = IotaAlong(value, axis, value.extent(axis));
  }
  return indices;
}

}  // namespace

Axes LastAxes(int count, int rank) {
  Axes axes(count);
  std::iota(axes.begin(), axes.end(), rank - count);
  return axes;
}

int64_t ExtentsIn(Value value, int first, int last) {
  const Shape shape = value.shape();
  return ElementCount(Shape(shape.begin() + first, shape.begin() + last));
}

Value IotaAlong(Value like, int axis, int64_t length) {
  return like.graph().Iota(length, like.rank() - 1 - axis);
}

Value Reshape(Value value, Shape shape) {
  if (shape == value.shape()) return value;
  return AddView(node::Reshape{}, value, std::move(shape));
}

Value Bitcast(Value value) {
  ArraySpec spec = value.node().spec;
  const bool to_real = IsComplex(spec.dtype);
  spec.dtype = to_real ? RealOf(spec.dtype) : ComplexOf(spec.dtype);
  spec.shape.back() = to_real ? spec.shape.back() * 2 : spec.shape.back() / 2;
  return value.graph().Add({node::Bitcast{}, std::move(spec), {value.id()}});
}

Value Transpose(Value value, Axes axes) {
  if (std::ranges::is_sorted(axes)) return value;
  Shape shape;
  for (const int axis : axes) shape.push_back(value.extent(axis));
  return AddView(node::Transpose{std::move(axes)}, value, std::move(shape));
}

Value MoveAxis(Value value, int from, int to) {
  Axes order = LastAxes(value.rank(), value.rank());
  order.erase(order.begin() + from);
  order.insert(order.begin() + to, from);
  return Transpose(value, std::move(order));
}

Value Broadcast(Value value, const Shape& shape) {
  if (ElementCount(shape) == value.size()) return Reshape(value, shape);
  return GatherInto(shape, value, OwnIndices(value));
}

Value Slice(Value value, int axis, int64_t start, int64_t count, int64_t step) {
  const int64_t length = value.extent(axis);
  if (count <= 1) step = 1;  // Such a step is never taken, and may be huge.
  if (count == 0 || start == length) start = 0;
  if (start == 0 && count == length && step == 1) return value;
  return AddView(node::Slice{axis, start, step}, value, WithExtent(value, axis, count));
}

Value Pad(Value value, int axis, int64_t start, int64_t length) {
  if (start == length) start = 0;
  if (length == value.extent(axis)) return Slice(value, axis, length - start, length);
  return AddView(node::Pad{axis, start}, value, WithExtent(value, axis, length));
}

Value Resize(Value value, int axis, int64_t length) {
  return length <= value.extent(axis) ? Slice(value, axis, 0, length) : Pad(value, axis, 0, length);
}

Value At(Value value, int axis, int64_t index) {
  Shape shape = value.shape();
  shape.erase(shape.begin() + axis);
  return Reshape(Slice(value, axis, index, 1), std::move(shape));
}

Value Gather(Value value, absl::Span<const Value> indices) {
  Shape shape;
  for (const Value& index : indices) shape = BroadcastShapes(shape, index.shape()).value();
  return GatherInto(std::move(shape), value, indices);
}

Value Take(Value value, int axis, Value indices) {
  std::vector<Value> all;
  for (int other = 0; other < value.rank(); ++other) {
    const int after = value.rank() - 1 - other;
    if (other == axis) {
      Shape shape = indices.shape();
      shape.insert(shape.end(), after, 1);
      all.push_back(Reshape(indices, std::move(shape)));
    } else {
      const int trailing = other < axis ? after + indices.rank() - 1 : after;
      all.push_back(value.graph().Iota(value.extent(other), trailing));
    }
  }
  return Gather(value, all);
}

Value TakeAlong(Value value, int axis, Value indices) {
  std::vector<Value> all = OwnIndices(value);
  all[axis] = indices;
  return Gather(value, all);
}

Value Reflect(Value value, const Axes& axes) {
  for (const int axis : axes) {
    const int64_t length = value.extent(axis);
    if (length > 2)
      value = Slice(Slice(value, axis, length - 1, length, -1), axis, length - 1, length);
  }
  return value;
}

Value Mirror(Value value, Axes axes, int64_t length) {
  Shape shape = WithExtent(value, axes.back(), length);
  if (shape == value.shape()) return value;
  return AddView(node::Mirror{std::move(axes)}, value, std::move(shape));
}

Value Stack(absl::Span<const Value> values, int axis) {
  Node node = {node::Stack{axis}, values[0].node().spec};
  node.spec.shape.insert(node.spec.shape.begin() + axis, std::ssize(values));
  if (values.size() == 1) return Reshape(values[0], node.spec.shape);
  for (const Value& value : values) node.operands.push_back(value.id());
  return values[0].graph().Add(std::move(node));
}

Value Materialize(Value value) { return AddView(node::Materialize{}, value, value.shape()); }

}  // namespace phasor::plan
