#ifndef PHASOR_PLAN_GRAPH_H_
#define PHASOR_PLAN_GRAPH_H_

#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "plan/array_spec.h"
#include "plan/node.h"

namespace phasor::plan {

class Graph;

// An array that a Graph will compute. A cheap reference, valid while that graph stays in place.
// plan/elementwise.h, plan/views.h, plan/transforms.h and plan/reductions.h make new values from
// old. Their requirements are for the caller to check: only sizes are checked for it.
class Value {
 public:
  Value() = default;
  Value(Graph& graph, int id) : graph_(&graph), id_(id) {}

  Graph& graph() const { return *graph_; }
  int id() const { return id_; }
  const Node& node() const;  // Valid until the graph grows.

  DType dtype() const { return node().spec.dtype; }
  Shape shape() const { return node().spec.shape; }
  int rank() const { return static_cast<int>(node().spec.shape.size()); }
  int64_t size() const { return node().spec.size(); }
  // Counts from the end if `axis` is negative.
  int64_t extent(int axis) const { return node().spec.shape[axis < 0 ? axis + rank() : axis]; }

 private:
  Graph* graph_ = nullptr;
  int id_ = -1;
};

// What one call computes, as whole-array operations in the order they were added. It describes
// arrays and holds none. Not thread-safe while it is being built.
class Graph {
 public:
  struct Output {
    std::string name;
    int node;
  };

  // A graph in rounds runs once for each `rows_per_round` of `rows`. The leading axis of every
  // output is then `rows_per_round` long, and holds that round's rows of the whole result; rows
  // past the end are dropped. Whatever does not depend on the round is computed once.
  struct Rounds {
    int64_t rows;
    int64_t rows_per_round;
    int parameter;  // Whoever runs the graph sets this one to the round's first row, as an int64.

    int64_t count() const { return CeilDivide(rows, rows_per_round); }
  };

  // The next of the call's input arrays.
  Value Input(ArraySpec spec);

  // Numbers that may differ between the calls of a batch, and so cost no new plan or kernel.
  Value Parameter(double value);                      // A float64 scalar.
  Value IntegerParameter(int64_t value);              // An int64 scalar.
  Value Parameters(absl::Span<const double> values);  // A float64 vector.

  // Scalars that are part of the graph's structure.
  Value Constant(std::complex<double> value, DType dtype);
  Value Integer(int64_t value);

  Value Zeros(const ArraySpec& spec);

  // The int64 vector 0, 1, ... length - 1, followed by `trailing_axes` axes of extent 1.
  Value Iota(int64_t length, int trailing_axes = 0);

  // Makes this a graph in rounds and returns the round's first row, an int64 scalar. Call once.
  Value SplitIntoRounds(int64_t rows, int64_t rows_per_round);

  // Returns `value` where `valid` holds. Anywhere else it gives 0 and fails the call with
  // `message`, whose last "$0" stands for the value. Only elements that are used are checked.
  // Requires a real or integer `value` and a bool `valid` of the same shape.
  Value Check(Value value, Value valid, std::string message);

  // Puts `prefix` before the message of each check from number `first` on.
  void PrefixChecks(int first, std::string_view prefix);

  void AddOutput(std::string name, Value value);

  // Appends a node whose operands are already in the graph.
  Value Add(Node node);

  // RESOURCE_EXHAUSTED once any value has more than kMaxElements; such a graph must not be used.
  const absl::Status& status() const { return status_; }

  // Equal for graphs that differ at most in their parameters' values, names and messages.
  std::string Key() const;

  const std::vector<Node>& nodes() const { return nodes_; }
  const absl::InlinedVector<int, 2>& inputs() const { return inputs_; }  // Their nodes.
  const absl::InlinedVector<Output, 1>& outputs() const { return outputs_; }
  const std::optional<Rounds>& rounds() const { return rounds_; }

  // Eight bytes for each parameter, to be bound when the plan runs.
  absl::Span<const int64_t> parameters() const { return parameters_; }

  // The whole result, over all rounds.
  ArraySpec OutputSpec(int output) const;

  // What a run left in the plan's faults buffer, as INVALID_ARGUMENT if a check failed.
  absl::Status ReadFaults(absl::Span<const double> faults) const;
  int check_count() const { return static_cast<int>(check_messages_.size()); }

 private:
  Value AddParameters(absl::Span<const int64_t> cells, ArraySpec spec);

  std::vector<Node> nodes_;
  absl::InlinedVector<int, 2> inputs_;
  absl::InlinedVector<Output, 1> outputs_;
  absl::InlinedVector<int64_t, 4> parameters_;
  std::vector<std::string> check_messages_;
  std::optional<Rounds> rounds_;
  absl::Status status_;
};

inline const Node& Value::node() const { return graph_->nodes()[id_]; }

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_GRAPH_H_
