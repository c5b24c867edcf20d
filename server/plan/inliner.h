#ifndef PHASOR_PLAN_INLINER_H_
#define PHASOR_PLAN_INLINER_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "plan/formula_builder.h"
#include "plan/node.h"

namespace phasor::plan {

// Where the values that earlier steps computed are, as indices of Plan::buffers.
struct Storage {
  std::vector<std::optional<int>> buffer_of_node;
  int parameters = 0;
  int faults = 0;
};

// Writes graph nodes into a formula as functions of an index, down to the values in `storage`.
// Its arguments must outlive it.
class Inliner {
 public:
  // An element of an array. Where `guard` fails, `index` may be out of range.
  struct Element {
    Index index;
    int guard = kNoTerm;
  };

  Inliner(const std::vector<Node>& nodes, const Storage& storage, FormulaBuilder& builder)
      : nodes_(nodes), storage_(storage), builder_(builder) {}

  // The term for one element of node `id`.
  int ValueOf(int id, const Element& element);

  // The same from the node's operands, whether or not it is stored.
  int Compute(const Node& node, const Element& element);

  // Makes `term` the value of node `id`, at whatever index.
  void Bind(int id, int term);

  // Given the `value` of one element of chain[0], follows the rest of the chain (Placement::chain,
  // without a Pass) and stores what that element becomes in its last node.
  void StoreThrough(absl::Span<const int> chain, Element element, int value, int buffer);

 private:
  int BroadcastOperand(const Node& node, int operand, const Element& element);
  int Reshaped(const Node& node, const Element& element);
  int Padded(const Node& node, const node::Pad& pad, const Element& element);
  int Mirrored(const Node& node, const node::Mirror& mirror, Element element);
  Element IntoWindow(Element element, int axis, int64_t start, int64_t count, int64_t length);
  int Negated(int index, int64_t length);

  const std::vector<Node>& nodes_;
  const Storage& storage_;
  FormulaBuilder& builder_;
  absl::flat_hash_map<int, int> bound_;
  absl::flat_hash_map<std::string, int> computed_;
};

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_INLINER_H_
