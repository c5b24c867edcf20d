#include "plan/inliner.h"

#include <utility>

#include "plan/key_writer.h"

namespace phasor::plan {

int Inliner::ValueOf(int id, const Element& element) {
  if (const auto bound = bound_.find(id); bound != bound_.end()) return bound->second;
  const Node& node = nodes_[id];
  if (node.spec.size() == 0) return builder_.Constant({}, node.spec.dtype);
  if (const std::optional<int> buffer = storage_.buffer_of_node[id]) {
    const int offset = builder_.Flatten(element.index, node.spec.shape);
    // The first element is always there to be read.
    const bool is_first = node.spec.size() == 1;
    return builder_.Load({*buffer, node.spec.dtype}, is_first ? builder_.Integer(0) : offset,
                         is_first ? kNoTerm : element.guard);
  }
  std::string key = MakeKey(id, element.index, element.guard);
  if (const auto known = computed_.find(key); known != computed_.end()) return known->second;
  const int term = Compute(node, element);
  computed_.emplace(std::move(key), term);
  return term;
}

void Inliner::Bind(int id, int term) {
  bound_[id] = term;
  computed_.clear();
}

int Inliner::Compute(const Node& node, const Element& element) {
  const DType dtype = node.spec.dtype;
  const auto operand = [&](int place) { return BroadcastOperand(node, place, element); };
  const auto source_at = [&](Index index) {
    return ValueOf(node.operands[0], {std::move(index), element.guard});
  };
  const auto operands_from = [&](int first) {
    Index terms;
    for (int place = first; place < std::ssize(node.operands); ++place)
      terms.push_back(operand(place));
    return terms;
  };
  return std::visit(
      Overloaded{
          [&](const node::Constant& constant) { return builder_.Constant(constant.value, dtype); },
          [&](const node::Iota&) { return element.index[0]; },
          [&](const node::Parameter& parameter) {
            const int offset = builder_.Flatten(element.index, node.spec.shape);
            return builder_.Load({storage_.parameters, dtype, parameter.first}, offset,
                                 element.index.empty() ? kNoTerm : element.guard);
          },
          [&](const node::Apply& apply) {
            return builder_.Apply(apply.op, dtype, operands_from(0));
          },
          [&](const node::Check& check) {
            const Index terms = operands_from(0);
            return builder_.Check({storage_.faults, DType::kFloat64, int64_t{2} * check.index},
                                  terms[0], terms[1], element.guard);
          },
          [&](const node::Gather&) { return source_at(operands_from(1)); },
          [&](const node::Transpose& transpose) {
            Index index(element.index.size());
            for (size_t i = 0; i < index.size(); ++i) index[transpose.axes[i]] = element.index[i];
            return source_at(std::move(index));
          },
          [&](const node::Slice& slice) {
            const int64_t length = nodes_[node.operands[0]].spec.shape[slice.axis];
            Index index = element.index;
            int& i = index[slice.axis];
            i = builder_.Affine(i, slice.step, slice.start);
            const bool wraps =
                slice.step == 1 && slice.start + node.spec.shape[slice.axis] > length;
            if (wraps) i = builder_.Remainder(i, length);
            return source_at(std::move(index));
          },
          [&](const node::Pad& pad) { return Padded(node, pad, element); },
          [&](const node::Mirror& mirror) { return Mirrored(node, mirror, element); },
          // Every other kind of node but a Reshape is stored.
          [&](const auto&) { return Reshaped(node, element); },
      },
      node.action);
}

int Inliner::BroadcastOperand(const Node& node, int operand, const Element& element) {
  const Shape& shape = nodes_[node.operands[operand]].spec.shape;
  Index index(element.index.end() - shape.size(), element.index.end());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) index[axis] = builder_.Integer(0);
  }
  return ValueOf(node.operands[operand], {std::move(index), element.guard});
}

int Inliner::Reshaped(const Node& node, const Element& element) {
  const int source = node.operands[0];
  return ValueOf(
      source,
      {builder_.Reindex(element.index, node.spec.shape, nodes_[source].spec.shape), element.guard});
}

// Counts an axis of `length` from `start`, wrapping round, and keeps the first `count` places.
Inliner::Element Inliner::IntoWindow(Element element, int axis, int64_t start, int64_t count,
                                     int64_t length) {
  int& i = element.index[axis];
  i = start + count > length ? builder_.Remainder(builder_.Affine(i, 1, length - start), length)
                             : builder_.Affine(i, 1, -start);
  element.guard = builder_.AndWithin(element.guard, i, count);
  return element;
}

int Inliner::Padded(const Node& node, const node::Pad& pad, const Element& element) {
  const int source = node.operands[0];
  const Element inside = IntoWindow(element, pad.axis, pad.start,
                                    nodes_[source].spec.shape[pad.axis], node.spec.shape[pad.axis]);
  const int value = ValueOf(source, inside);
  const Term& term = builder_.formula().terms[value];
  const bool zero_outside =
      term.kind == Term::Kind::kLoad && term.args.size() == 2 && term.args[1] == inside.guard;
  if (inside.guard == kNoTerm || zero_outside) return value;
  const DType dtype = node.spec.dtype;
  return builder_.Apply(Op::kSelect, dtype, {inside.guard, value, builder_.Constant({}, dtype)});
}

int Inliner::Negated(int index, int64_t length) {
  return builder_.Remainder(builder_.Affine(index, -1, length), length);
}

int Inliner::Mirrored(const Node& node, const node::Mirror& mirror, Element element) {
  const int halved = mirror.axes.back();
  const int last_kept = builder_.Integer(node.spec.shape[halved] / 2);
  const int kept = builder_.Apply(Op::kLessEqual, DType::kBool, {element.index[halved], last_kept});
  for (const int axis : mirror.axes) {
    int& i = element.index[axis];
    i = builder_.Apply(Op::kSelect, DType::kInt64, {kept, i, Negated(i, node.spec.shape[axis])});
  }
  const int value = ValueOf(node.operands[0], element);
  const DType dtype = node.spec.dtype;
  return builder_.Apply(Op::kSelect, dtype,
                        {kept, value, builder_.Apply(Op::kConj, dtype, {value})});
}

void Inliner::StoreThrough(absl::Span<const int> chain, Element element, int value, int buffer) {
  const ArraySpec& from = nodes_[chain[0]].spec;
  if (chain.size() == 1) {
    const int offset = builder_.Flatten(element.index, from.shape);
    builder_.Store({buffer, from.dtype}, offset, value, element.guard);
    return;
  }
  const Node& node = nodes_[chain[1]];
  const Shape& shape = node.spec.shape;
  if (const auto* slice = node.As<node::Slice>()) {
    const int axis = slice->axis;
    element = IntoWindow(std::move(element), axis, slice->start, shape[axis], from.shape[axis]);
  } else if (const auto* mirror = node.As<node::Mirror>()) {
    StoreThrough(chain.subspan(1), element, value, buffer);
    const int halved = mirror->axes.back();
    const int past_zero = builder_.Affine(element.index[halved], 1, -1);
    element.guard =
        builder_.AndWithin(element.guard, past_zero, shape[halved] - from.shape[halved]);
    for (const int axis : mirror->axes)
      element.index[axis] = Negated(element.index[axis], shape[axis]);
    value = builder_.Apply(Op::kConj, from.dtype, {value});
  } else if (node.Is<node::Reshape>()) {
    element.index = builder_.Reindex(element.index, from.shape, shape);
  } else {
    Bind(chain[0], value);
    value = Compute(node, element);
  }
  StoreThrough(chain.subspan(1), std::move(element), value, buffer);
}

}  // namespace phasor::plan
