#ifndef PHASOR_OPS_WAVES_ILLUMINATION_H_
#define PHASOR_OPS_WAVES_ILLUMINATION_H_

#include "absl/status/statusor.h"
#include "ops/context.h"
#include "ops/waves/experiment.h"
#include "plan/graph.h"

namespace phasor::ops::waves {

// The waves that enter the first slice, as [batch, 1, rows, columns]. If the context allows and
// they would pass its limit, it splits the graph into rounds, and the batch is one round's.
// RESOURCE_EXHAUSTED if nothing could hold them.
absl::StatusOr<plan::Value> IncidentWaves(const Experiment& experiment, const Context& context);

}  // namespace phasor::ops::waves

#endif  // PHASOR_OPS_WAVES_ILLUMINATION_H_
