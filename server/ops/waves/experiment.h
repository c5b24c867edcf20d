#ifndef PHASOR_OPS_WAVES_EXPERIMENT_H_
#define PHASOR_OPS_WAVES_EXPERIMENT_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "ops/context.h"
#include "ops/waves/optics.h"
#include "phasor/v1/operations.pb.h"
#include "plan/graph.h"

namespace phasor::ops::waves {

// The most slices that a stack may hold or a call may cross: each is steps of the graph.
inline constexpr int kMaxSlices = 16384;

// A Multislice request, validated. Arrays are as the caller gave them.
struct Experiment {
  plan::Value stack;            // [configuration?, slice, rows, columns].
  std::optional<double> sigma;  // Set if `stack` holds potentials, and not transmissions.
  std::optional<plan::Value> wave;
  std::optional<plan::Value> positions;  // Float64, checked as they are read.
  std::optional<plan::Value> detectors;
  std::optional<plan::Value> propagator;

  plan::DType dtype = plan::DType::kComplex64;
  Optics optics;  // Its distances are the distinct thicknesses.
  // For each slice of the stack, its place among those distances or the caller's propagators.
  std::vector<int> propagator_of_slice;
  std::vector<int> slices;  // To cross, in order.

  // The counts of slices crossed at which to return waves; none if no waves are wanted.
  std::vector<int> depths;
  bool has_depth_axis = false;
  std::optional<GridShape> pattern_shape;

  GridShape grid() const { return {stack.extent(-2), stack.extent(-1)}; }
  int64_t stack_slices() const { return stack.extent(-3); }
  bool has_configuration_axis() const { return stack.rank() == 4; }
  int64_t configurations() const { return has_configuration_axis() ? stack.extent(0) : 1; }
  bool has_batch_axis() const { return positions || (wave && wave->rank() == 3); }
  int64_t batch() const {
    return has_batch_axis() ? (positions ? *positions : *wave).extent(0) : 1;
  }
};

// INVALID_ARGUMENT names the field or input at fault.
absl::StatusOr<Experiment> ParseExperiment(const v1::Multislice& multislice,
                                           const Context& context);

}  // namespace phasor::ops::waves

#endif  // PHASOR_OPS_WAVES_EXPERIMENT_H_
