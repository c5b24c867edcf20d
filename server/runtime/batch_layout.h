#ifndef PHASOR_RUNTIME_BATCH_LAYOUT_H_
#define PHASOR_RUNTIME_BATCH_LAYOUT_H_

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "device/executable.h"
#include "plan/graph.h"

namespace phasor::runtime {

// Where a batch's buffers lie in one block of memory. What goes to the device comes first and
// what comes back comes last, with the faults in both, so one copy serves each way.
struct BatchLayout {
  // A buffer: one seat for each task, end to end.
  struct Row {
    int64_t offset = 0;
    int64_t seat_bytes = 0;

    int64_t Seat(int64_t task) const { return offset + task * seat_bytes; }
  };

  BatchLayout(const plan::Graph& graph, int seats);

  // For the block at `base`, with no workspace.
  device::Bindings Bind(std::byte* base) const;

  absl::InlinedVector<Row, 4> inputs;
  Row parameters;
  Row faults;
  int64_t outputs_offset = 0;
  absl::InlinedVector<Row, 4> outputs;
  int64_t bytes = 0;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_BATCH_LAYOUT_H_
