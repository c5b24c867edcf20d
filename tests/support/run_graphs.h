#ifndef PHASOR_TESTS_SUPPORT_RUN_GRAPHS_H_
#define PHASOR_TESTS_SUPPORT_RUN_GRAPHS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "device/device.h"
#include "plan/graph.h"
#include "support/host_array.h"

namespace phasor::test {

// One task of a batch. Borrows the graph and an array for each of its inputs.
struct GraphTask {
  const plan::Graph* graph = nullptr;
  std::vector<const HostArray*> inputs;
};

// A task's outputs in order, or the error from a check of its data.
using TaskResult = absl::StatusOr<std::vector<HostArray>>;

// Fuses, compiles and runs graphs with equal keys as one batch, over all their rounds, and blocks
// until they are done. Outputs and workspace start as NaNs, so that a byte never written shows.
// Fails as a whole if the device does, or if the run changed an input.
absl::StatusOr<std::vector<TaskResult>> RunGraphs(device::Device& device,
                                                  absl::Span<const GraphTask> tasks,
                                                  bool fuse = true);

}  // namespace phasor::test

#endif  // PHASOR_TESTS_SUPPORT_RUN_GRAPHS_H_
