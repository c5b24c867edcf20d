#include "plan/graph.h"

#include <bit>
#include <type_traits>
#include <utility>

#include "absl/strings/str_format.h"
#include "plan/key_writer.h"

namespace phasor::plan {
namespace {

void WriteAction(const Node& node, KeyWriter& key) {
  std::visit(Overloaded{
                 [&](const node::Input& a) { key.Write(a.index); },
                 [&](const node::Parameter& a) { key.Write(a.first); },
                 [&](const node::Constant& a) { key.Write(a.value); },
                 [&](const node::Apply& a) { key.Write(a.op); },
                 [&](const node::Check& a) { key.Write(a.index); },
                 [&](const node::Transpose& a) { key.Write(a.axes); },
                 [&](const node::Slice& a) { key.Write(a.axis, a.start, a.step); },
                 [&](const node::Pad& a) { key.Write(a.axis, a.start); },
                 [&](const node::Mirror& a) { key.Write(a.axes); },
                 [&](const node::Stack& a) { key.Write(a.axis); },
                 [&](const node::Dft& a) { key.Write(a.axes, a.direction, a.kind); },
                 [&](const node::RealToFullDft& a) { key.Write(a.axes); },
                 [&](const node::Kronecker& a) { key.Write(a.radices, a.direction); },
                 [&](const node::Pass& a) { key.Write(a.axis, a.radices, a.direction); },
                 [&](const node::Reduce& a) { key.Write(a.reduction, a.axes); },
                 []<typename Action>(const Action&) { static_assert(std::is_empty_v<Action>); },
             },
             node.action);
}

}  // namespace

Value Graph::Add(Node node) {
  if (node.spec.size() > kMaxElements && status_.ok()) {
    status_ = absl::ResourceExhaustedError(
        absl::StrFormat("an array of shape %s has more than %d elements; ask for a smaller one",
                        ToString(node.spec.shape), kMaxElements));
  }
  if (nodes_.empty()) nodes_.reserve(4);
  nodes_.push_back(std::move(node));
  return {*this, static_cast<int>(nodes_.size()) - 1};
}

Value Graph::Input(ArraySpec spec) {
  const Value input = Add({node::Input{static_cast<int>(inputs_.size())}, std::move(spec)});
  inputs_.push_back(input.id());
  return input;
}

Value Graph::AddParameters(absl::Span<const int64_t> cells, ArraySpec spec) {
  const int first = static_cast<int>(parameters_.size());
  parameters_.insert(parameters_.end(), cells.begin(), cells.end());
  return Add({node::Parameter{first}, std::move(spec)});
}

Value Graph::Parameter(double value) {
  return AddParameters({std::bit_cast<int64_t>(value)}, {DType::kFloat64});
}

Value Graph::IntegerParameter(int64_t value) { return AddParameters({value}, {DType::kInt64}); }

Value Graph::Parameters(absl::Span<const double> values) {
  std::vector<int64_t> cells;
  cells.reserve(values.size());
  for (const double value : values) cells.push_back(std::bit_cast<int64_t>(value));
  return AddParameters(cells, {DType::kFloat64, {std::ssize(values)}});
}

Value Graph::Constant(std::complex<double> value, DType dtype) {
  Scalar scalar;
  if (IsInexact(dtype)) {
    scalar.number = IsComplex(dtype) ? value : value.real();
  } else {
    scalar.integer = static_cast<int64_t>(value.real());
  }
  return Add({node::Constant{scalar}, {dtype}});
}

Value Graph::Integer(int64_t value) {
  return Add({node::Constant{{.integer = value}}, {DType::kInt64}});
}

Value Graph::Zeros(const ArraySpec& spec) { return Add({node::Constant{}, spec}); }

Value Graph::Iota(int64_t length, int trailing_axes) {
  Shape shape(1 + trailing_axes, 1);
  shape[0] = length;
  return Add({node::Iota{}, {DType::kInt64, std::move(shape)}});
}

Value Graph::SplitIntoRounds(int64_t rows, int64_t rows_per_round) {
  rounds_ = Rounds{rows, rows_per_round, static_cast<int>(parameters_.size())};
  return IntegerParameter(0);
}

Value Graph::Check(Value value, Value valid, std::string message) {
  check_messages_.push_back(std::move(message));
  return Add({node::Check{check_count() - 1}, value.node().spec, {value.id(), valid.id()}});
}

void Graph::PrefixChecks(int first, std::string_view prefix) {
  for (int check = first; check < check_count(); ++check) check_messages_[check].insert(0, prefix);
}

void Graph::AddOutput(std::string name, Value value) {
  outputs_.push_back({std::move(name), value.id()});
}

std::string Graph::Key() const {
  KeyWriter key;
  key.Write(nodes_.size(), rounds_ ? rounds_->parameter : -1);
  for (const Node& node : nodes_) {
    key.Write(node.action.index(), node.spec.dtype, node.spec.shape, node.operands);
    WriteAction(node, key);
  }
  for (const Output& output : outputs_) key.Write(output.node);
  return std::move(key).Finish();
}

ArraySpec Graph::OutputSpec(int output) const {
  ArraySpec spec = nodes_[outputs_[output].node].spec;
  if (rounds_) spec.shape[0] = rounds_->rows;
  return spec;
}

absl::Status Graph::ReadFaults(absl::Span<const double> faults) const {
  for (int check = 0; check < check_count(); ++check) {
    if (faults[2 * check] == 0) continue;
    std::string message = check_messages_[check];
    if (const size_t place = message.rfind("$0"); place != std::string::npos) {
      message.replace(place, 2, absl::StrFormat("%.16g", faults[2 * check + 1]));
    }
    return absl::InvalidArgumentError(message);
  }
  return absl::OkStatus();
}

}  // namespace phasor::plan
