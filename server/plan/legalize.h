#ifndef PHASOR_PLAN_LEGALIZE_H_
#define PHASOR_PLAN_LEGALIZE_H_

#include <vector>

#include "plan/fusion_rules.h"
#include "plan/graph.h"

namespace phasor::plan {

// The nodes that a graph's outputs need, in their order, with every transform in a form that the
// device takes: a Dft or Kronecker node for a bare Transform, or a Pass to be fused.
struct LegalGraph {
  std::vector<Node> nodes;
  std::vector<int> outputs;
};

LegalGraph Legalize(const Graph& graph, const FusionRules& rules);

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_LEGALIZE_H_
