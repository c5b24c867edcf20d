#ifndef PHASOR_PLAN_FUSE_H_
#define PHASOR_PLAN_FUSE_H_

#include "plan/fusion_rules.h"
#include "plan/graph.h"
#include "plan/plan.h"

namespace phasor::plan {

// Turns a graph into as few passes over memory as `rules` allow, with buffers reused as soon as
// their values are dead. Requires graph.status().ok(). Time is about linear in the graph's size.
Plan Fuse(const Graph& graph, const FusionRules& rules);

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_FUSE_H_
