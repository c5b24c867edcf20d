#ifndef PHASOR_BENCH_KERNELS_CASE_H_
#define PHASOR_BENCH_KERNELS_CASE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "plan/array_spec.h"

namespace phasor::bench {

// A call to time on data that is already on the device.
struct Case {
  // Integers are 0 or 1, and other values are spread over (-2, 2), or the unit circle if `unit`.
  struct Input {
    std::string name;
    plan::ArraySpec spec;
    bool unit = false;
  };

  std::string name;  // Up to any " [", as the peers' scripts print it.
  std::string call;  // A v1::Call without its inputs, as a text proto.
  std::vector<Input> inputs;
  std::optional<double> target;
};

// The cases that Phasor has targets for, at the sizes that suit a GPU.
std::vector<Case> GpuTargetCases();

// Reads [{"name", "call", "inputs": [{"name", "dtype", "shape"}], "target"}] from a JSON file.
absl::StatusOr<std::vector<Case>> ReadCases(const std::string& path);

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_KERNELS_CASE_H_
