#ifndef PHASOR_PLAN_PARTITION_H_
#define PHASOR_PLAN_PARTITION_H_

#include <optional>
#include <vector>

#include "plan/fusion_rules.h"
#include "plan/legalize.h"

namespace phasor::plan {

// Where a node's value lives.
struct Placement {
  // In memory. Any other node is computed inside each step that uses it.
  bool stored = false;
  // Differs from round to round.
  bool per_round = false;
  // For the last node of a FusedTransform, the way there from its first Pass, inclusive. Each node
  // on it is a Pass, a view of the one before, or an elementwise function of the one before.
  std::vector<int> chain;
  // For an output that shares one Map with others, so that what they have in common is computed
  // once: the last of them.
  std::optional<int> last_sibling;
};

// Decides what is fused. `round_parameter` is that of Graph::Rounds, if there are any.
std::vector<Placement> Partition(const LegalGraph& graph, const FusionRules& rules,
                                 std::optional<int> round_parameter);

// Whether a node is its operand's bytes under another description.
inline bool IsAlias(const Node& node) {
  return node.Is<node::Reshape, node::Bitcast, node::Materialize>();
}

inline bool IsElementwise(const Node& node) { return node.Is<node::Apply, node::Check>(); }

// The most parts of a stack that one Map writes.
inline constexpr int kMostStackStores = 8;

// The domain of a Map that computes `node`.
inline const Shape& MapDomain(const std::vector<Node>& nodes, const Node& node) {
  return node.Is<node::Stack>() ? nodes[node.operands[0]].spec.shape : node.spec.shape;
}

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_PARTITION_H_
