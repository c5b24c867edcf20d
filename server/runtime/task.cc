#include "runtime/task.h"

#include <algorithm>

#include "base/status_macros.h"

namespace phasor::runtime {
namespace {

// Far past any budget, yet safe to add up however many outputs a program has.
constexpr int64_t kHopelessBytes = int64_t{1} << 60;

void Accumulate(int64_t& total, int64_t bytes) { total = std::min(total + bytes, kHopelessBytes); }

int64_t HostInputBytes(const Task& task) {
  int64_t bytes = 0;
  for (int i = 0; i < std::ssize(task.inputs); ++i) {
    if (task.inputs[i].resident == nullptr) Accumulate(bytes, InputBytes(task.graph, i));
  }
  return bytes;
}

}  // namespace

absl::Status CheckWanted(const Task& task, TimePoint now) {
  // The deadline comes first, since gRPC reports a passed one as a cancellation too.
  if (now >= task.deadline) return absl::DeadlineExceededError("the call's deadline has passed");
  if (task.cancelled) return absl::CancelledError("the call was cancelled");
  return absl::OkStatus();
}

int64_t InputBytes(const plan::Graph& graph, int input) {
  return graph.nodes()[graph.inputs()[input]].spec.bytes();
}

int64_t OutputBytes(const plan::Graph& graph, int output) {
  return graph.rounds() ? graph.OutputSpec(output).bytes() : RoundBytes(graph, output);
}

int64_t RoundBytes(const plan::Graph& graph, int output) {
  return graph.nodes()[graph.outputs()[output].node].spec.bytes();
}

int64_t ParameterBytes(const plan::Graph& graph) {
  return static_cast<int64_t>(graph.parameters().size() * sizeof(int64_t));
}

int64_t FaultBytes(const plan::Graph& graph) {
  return static_cast<int64_t>(2 * sizeof(double)) * graph.check_count();
}

Need ArrayNeed(const Task& task) {
  const bool in_rounds = task.graph.rounds().has_value();
  Need need = {.running = HostInputBytes(task)};
  for (int i = 0; i < std::ssize(task.outputs); ++i) {
    const Output::Place place = task.outputs[i].place;
    const int64_t whole = OutputBytes(task.graph, i);
    const int64_t round = RoundBytes(task.graph, i);
    if (place == Output::Place::kResident) Accumulate(need.resident, whole);
    if (place != Output::Place::kResident || in_rounds) Accumulate(need.running, round);
    if (place == Output::Place::kReply && in_rounds) {
      // A stream sends one round while the next is computed.
      Accumulate(need.running, task.streamed ? std::min(whole, 2 * round) : whole);
    }
  }
  return need;
}

int64_t HostBytes(const Task& task) {
  int64_t bytes = HostInputBytes(task);
  for (int i = 0; i < std::ssize(task.outputs); ++i) {
    if (task.outputs[i].place == Output::Place::kResident) continue;
    Accumulate(bytes, OutputBytes(task.graph, i));
  }
  return bytes;
}

bool UsesResident(const Task& task) {
  return task.need.resident > 0 ||
         std::ranges::any_of(task.inputs, [](const Input& in) { return in.resident != nullptr; });
}

absl::Status CreateResidentOutput(device::Device& device, Task& task, int output) {
  const plan::ArraySpec spec = task.graph.OutputSpec(output);
  PHASOR_ASSIGN_OR_RETURN(task.outputs[output].resident,
                          Array::Create(device, spec, task.memory.resident.Split(spec.bytes())));
  return absl::OkStatus();
}

}  // namespace phasor::runtime
