#ifndef PHASOR_BENCH_KERNELS_TIMING_H_
#define PHASOR_BENCH_KERNELS_TIMING_H_

#include <vector>

#include "absl/status/statusor.h"
#include "bench/kernels/case.h"
#include "device/device.h"

namespace phasor::bench {

struct Timing {
  double ms = 0;
  double compile_ms = 0;        // To fuse and compile the plan.
  int64_t bytes = 0;            // Of the inputs and outputs.
  int64_t workspace_bytes = 0;  // With the tables of library plans.
  std::vector<double> step_ms;
};

// The median of five warm, back-to-back bursts of a case's plan, and of its first `steps` alone.
absl::StatusOr<Timing> TimeCase(device::Device& device, const Case& timed, int steps);

// The bytes that a large copy reads and writes in a millisecond.
absl::StatusOr<double> MeasureBandwidth(device::Device& device);

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_KERNELS_TIMING_H_
