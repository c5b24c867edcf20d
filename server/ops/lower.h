#ifndef PHASOR_OPS_LOWER_H_
#define PHASOR_OPS_LOWER_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "phasor/v1/call.pb.h"
#include "plan/graph.h"

namespace phasor::ops {

struct Limits {
  int program_steps = 4096;
  int program_nodes = 1 << 18;  // Array operations that those steps may lower to.
  // About how much memory the waves of one round of a scan may take.
  int64_t round_bytes = int64_t{1} << 29;
};

// Validates a call and returns what it computes, or INVALID_ARGUMENT that names the field, or
// RESOURCE_EXHAUSTED for a size that nothing could hold. `inputs` describes call.inputs(), of
// which only the names are read, and becomes the graph's inputs in the same order. The graph may
// be in rounds if the call is a Multislice, or a program that returns only outputs of a Multislice
// that is its last step. Thread-safe, and takes about a microsecond for a simple call.
absl::StatusOr<plan::Graph> Lower(const v1::Call& call, absl::Span<const plan::ArraySpec> inputs,
                                  const Limits& limits = {});

}  // namespace phasor::ops

#endif  // PHASOR_OPS_LOWER_H_
