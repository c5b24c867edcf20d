#include "runtime/job.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/status_macros.h"
#include "runtime/lane.h"

namespace phasor::runtime {
namespace {

// The job's own buffers are bound as read-only, but the job has to fill them.
std::byte* Writable(const std::byte* buffer) { return const_cast<std::byte*>(buffer); }

}  // namespace

Job::Job(device::Device& device, Copier& copier, Task& task, ExecutablePtr executable)
    : device_(device),
      copier_(copier),
      task_(task),
      executable_(std::move(executable)),
      rounds_(task.graph.rounds() ? std::max<int64_t>(task.graph.rounds()->count(), 1) : 1),
      parameters_(task.graph.parameters().begin(), task.graph.parameters().end()) {}

absl::Status Job::RunRound(device::Stream& stream, absl::FunctionRef<absl::Status()> may_go_on) {
  Timing& timing = task_.timing;
  timing.batch_size = 1;
  Stopwatch stopwatch;
  if (round_ == 0) {
    PHASOR_RETURN_IF_ERROR(BindBuffers());
    PHASOR_RETURN_IF_ERROR(Settle(stream, CopyIn(stream)));
    timing.copy_in = stopwatch.Lap();
  }
  if (absl::Status status = Compute(stream, may_go_on); !status.ok()) return Settle(stream, status);
  PHASOR_RETURN_IF_ERROR(CheckFaults(stream));
  timing.compute += stopwatch.Lap();
  for (int i = 0; i < std::ssize(task_.outputs); ++i) PHASOR_RETURN_IF_ERROR(CopyOut(stream, i));
  timing.copy_out += stopwatch.Lap();
  ++round_;
  return absl::OkStatus();
}

absl::StatusOr<std::byte*> Job::Allocate(int64_t bytes) {
  PHASOR_ASSIGN_OR_RETURN(device::Memory memory, AllocateOn(device_, bytes));
  return buffers_.emplace_back(std::move(memory)).get();
}

absl::Status Job::BindBuffers() {
  const plan::Graph& graph = task_.graph;
  for (int i = 0; i < std::ssize(task_.outputs); ++i) {
    const Output& output = task_.outputs[i];
    const bool stays = output.place == Output::Place::kResident;
    if (stays) PHASOR_RETURN_IF_ERROR(CreateResidentOutput(device_, task_, i));
    const bool in_place = stays && !graph.rounds();
    PHASOR_ASSIGN_OR_RETURN(std::byte * buffer, Allocate(in_place ? 0 : RoundBytes(graph, i)));
    bindings_.outputs.push_back(in_place ? output.resident->memory.get() : buffer);
  }
  for (int i = 0; i < std::ssize(task_.inputs); ++i) {
    const Array* resident = task_.inputs[i].resident.get();
    PHASOR_ASSIGN_OR_RETURN(const std::byte* buffer,
                            resident ? resident->memory.get() : Allocate(InputBytes(graph, i)));
    bindings_.inputs.push_back(buffer);
  }
  PHASOR_ASSIGN_OR_RETURN(bindings_.parameters, Allocate(ParameterBytes(graph)));
  PHASOR_ASSIGN_OR_RETURN(bindings_.faults, Allocate(FaultBytes(graph)));
  PHASOR_ASSIGN_OR_RETURN(bindings_.workspace, Allocate(executable_->workspace_bytes()));
  return absl::OkStatus();
}

absl::Status Job::CopyIn(device::Stream& stream) {
  for (int i = 0; i < std::ssize(task_.inputs); ++i) {
    const Input& input = task_.inputs[i];
    const int64_t bytes = InputBytes(task_.graph, i);
    if (input.resident != nullptr || bytes == 0) continue;
    std::byte* to = Writable(bindings_.inputs[i]);
    PHASOR_RETURN_IF_ERROR(input.shared != nullptr ? stream.Copy(to, input.shared.get(), bytes)
                                                   : copier_.ToDevice(stream, to, input.bytes));
  }
  const int64_t fault_bytes = FaultBytes(task_.graph);
  return fault_bytes == 0 ? absl::OkStatus() : stream.Zero(bindings_.faults, fault_bytes);
}

absl::Status Job::QueueParameters(device::Stream& stream) {
  if (parameters_.empty()) return absl::OkStatus();
  if (const auto& rounds = task_.graph.rounds()) {
    parameters_[rounds->parameter] = round_ * rounds->rows_per_round;
  }
  return stream.Copy(Writable(bindings_.parameters), parameters_.data(),
                     ParameterBytes(task_.graph));
}

absl::Status Job::Compute(device::Stream& stream, absl::FunctionRef<absl::Status()> may_go_on) {
  PHASOR_RETURN_IF_ERROR(QueueParameters(stream));
  const plan::Plan& plan = executable_->plan();
  const int end = static_cast<int>(plan.steps.size());
  const int start = round_ == 0 ? 0 : plan.first_round_step;
  int first = start;
  do {
    PHASOR_RETURN_IF_ERROR(may_go_on());
    int last = first;
    for (int64_t work = 0; last < end && work <= device_.properties().work_per_ms; ++last) {
      work += plan.steps[last].work;
    }
    PHASOR_RETURN_IF_ERROR(stream.Launch(*executable_, first, last, bindings_));
    PHASOR_RETURN_IF_ERROR(stream.Wait());
    first = last;
    if (task_.streamed) {
      const double of_round = static_cast<double>(last - start) / std::max(end - start, 1);
      task_.listener->OnProgress((static_cast<double>(round_) + of_round) /
                                 static_cast<double>(rounds_));
    }
  } while (first < end);
  return absl::OkStatus();
}

absl::Status Job::CheckFaults(device::Stream& stream) const {
  const int64_t bytes = FaultBytes(task_.graph);
  if (bytes == 0) return absl::OkStatus();
  std::vector<double> faults(bytes / sizeof(double));
  PHASOR_RETURN_IF_ERROR(Settle(stream, stream.Copy(faults.data(), bindings_.faults, bytes)));
  return task_.graph.ReadFaults(faults);
}

absl::Status Job::CopyOut(device::Stream& stream, int index) {
  Output& output = task_.outputs[index];
  const std::shared_ptr<std::byte>& buffer = buffers_[index];
  if (buffer == nullptr) return absl::OkStatus();  // Empty, or written in place.
  const int64_t round_bytes = RoundBytes(task_.graph, index);
  const int64_t offset = round_ * round_bytes;
  const int64_t size = std::min(round_bytes, OutputBytes(task_.graph, index) - offset);
  if (size == 0) return absl::OkStatus();
  if (output.place != Output::Place::kReply) {
    std::byte* to = output.resident ? output.resident->memory.get() : output.shared.get();
    return Settle(stream, stream.Copy(to + offset, buffer.get(), size));
  }
  if (device_.properties().is_host && rounds_ == 1) {
    output.bytes.push_back({buffer, size});
    return absl::OkStatus();
  }
  PHASOR_ASSIGN_OR_RETURN(Pieces pieces, copier_.FromDevice(stream, buffer.get(), size));
  std::ranges::move(pieces, std::back_inserter(output.bytes));
  return absl::OkStatus();
}

}  // namespace phasor::runtime
