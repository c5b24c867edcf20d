#include "runtime/batch_layout.h"

#include "runtime/task.h"

namespace phasor::runtime {

BatchLayout::BatchLayout(const plan::Graph& graph, int seats) {
  const auto add_row = [&](int64_t seat_bytes) {
    const Row row = {bytes, seat_bytes};
    bytes = plan::RoundUp(row.Seat(seats), device::kAlignment);
    return row;
  };
  for (int i = 0; i < std::ssize(graph.inputs()); ++i) {
    inputs.push_back(add_row(InputBytes(graph, i)));
  }
  parameters = add_row(ParameterBytes(graph));
  faults = add_row(FaultBytes(graph));
  outputs_offset = bytes;
  for (int i = 0; i < std::ssize(graph.outputs()); ++i) {
    outputs.push_back(add_row(RoundBytes(graph, i)));
  }
}

device::Bindings BatchLayout::Bind(std::byte* base) const {
  device::Bindings bindings = {.parameters = base + parameters.offset,
                               .faults = base + faults.offset};
  for (const Row& row : inputs) bindings.inputs.push_back(base + row.offset);
  for (const Row& row : outputs) bindings.outputs.push_back(base + row.offset);
  return bindings;
}

}  // namespace phasor::runtime
