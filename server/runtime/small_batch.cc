#include "runtime/small_batch.h"

#include <algorithm>
#include <cstring>

#include "base/status_macros.h"
#include "runtime/batch_layout.h"
#include "runtime/copier.h"

namespace phasor::runtime {
namespace {

// Steps that read and write staging memory across the bus save two copy calls, which pays up to
// this size, and only if they cross each array about once.
constexpr int64_t kInPlaceBytes = 1 * kMiB;
constexpr size_t kInPlaceSteps = 3;
constexpr int64_t kInPlaceWorkPerByte = 8;

class SmallBatch {
 public:
  SmallBatch(Lane& lane, const Batch& batch)
      : device_(*lane.device),
        stream_(*lane.stream),
        staging_(lane.staging.get()),
        tasks_(batch.tasks),
        executable_(*batch.executable),
        layout_(tasks_.front()->graph, executable_.tasks()) {}

  void Run() {
    Stopwatch stopwatch;
    for (int seat = 0; seat < std::ssize(tasks_); ++seat) Gather(seat);
    ClearTheRest();
    timing_.copy_in = stopwatch.Lap();
    const absl::Status status = RunsInPlace() ? RunInPlace() : RunThroughCopies();
    timing_.compute = stopwatch.Lap() - copy_time_;
    for (int seat = 0; seat < std::ssize(tasks_); ++seat) {
      Task& task = *tasks_[seat];
      task.status.Update(status);
      if (task.status.ok()) task.status = Scatter(seat);
    }
    timing_.copy_out += stopwatch.Lap();
    timing_.batch_size = static_cast<int>(tasks_.size());
    for (const TaskPtr& task : tasks_) {
      timing_.queue = task->timing.queue;
      task->timing = timing_;
    }
  }

 private:
  bool RunsInPlace() const {
    if (device_.properties().is_host) return true;
    return layout_.bytes <= kInPlaceBytes && executable_.plan().steps.size() <= kInPlaceSteps &&
           tasks_.front()->recipe->work() * executable_.tasks() <=
               kInPlaceWorkPerByte * std::max(layout_.bytes, 64 * kKiB) &&
           std::ranges::none_of(tasks_, [](const TaskPtr& task) { return UsesResident(*task); });
  }

  // Puts a task's host inputs and parameters in their seats.
  void Gather(int seat) {
    const Task& task = *tasks_[seat];
    for (size_t i = 0; i < task.inputs.size(); ++i) {
      const BatchLayout::Row& row = layout_.inputs[i];
      std::byte* to = staging_ + row.Seat(seat);
      const Input& input = task.inputs[i];
      if (input.shared != nullptr) std::copy_n(input.shared.get(), row.seat_bytes, to);
      for (const auto& view : input.bytes) to = std::copy(view.begin(), view.end(), to);
    }
    std::ranges::copy(task.graph.parameters(),
                      reinterpret_cast<int64_t*>(staging_ + layout_.parameters.Seat(seat)));
  }

  // Zeroes the faults, and whatever the empty seats would read.
  void ClearTheRest() {
    const auto clear_from = [&](const BatchLayout::Row& row, int64_t seat) {
      std::memset(staging_ + row.Seat(seat), 0, (executable_.tasks() - seat) * row.seat_bytes);
    };
    for (const BatchLayout::Row& row : layout_.inputs) clear_from(row, std::ssize(tasks_));
    clear_from(layout_.parameters, std::ssize(tasks_));
    clear_from(layout_.faults, 0);
  }

  absl::Status RunInPlace() {
    PHASOR_ASSIGN_OR_RETURN(const device::Memory workspace,
                            AllocateOn(device_, executable_.workspace_bytes()));
    return Settle(stream_, QueueSteps(staging_, workspace.get()));
  }

  absl::Status RunThroughCopies() {
    PHASOR_ASSIGN_OR_RETURN(const device::Memory block,
                            AllocateOn(device_, layout_.bytes + executable_.workspace_bytes()));
    PHASOR_RETURN_IF_ERROR(Settle(stream_, QueueStepsAndCopies(block.get())));
    const Seconds in(stream_.SecondsBetween(0, 1));
    timing_.copy_in += in;
    timing_.copy_out = Seconds(stream_.SecondsBetween(2, 3));
    copy_time_ = in + timing_.copy_out;
    return absl::OkStatus();
  }

  absl::Status QueueStepsAndCopies(std::byte* block) {
    const int64_t back = layout_.faults.offset;
    PHASOR_RETURN_IF_ERROR(stream_.Mark(0));
    PHASOR_RETURN_IF_ERROR(QueueCopy(block, staging_, layout_.outputs_offset));
    PHASOR_RETURN_IF_ERROR(stream_.Mark(1));
    PHASOR_RETURN_IF_ERROR(QueueSteps(block, block + layout_.bytes));
    PHASOR_RETURN_IF_ERROR(stream_.Mark(2));
    PHASOR_RETURN_IF_ERROR(QueueCopy(staging_ + back, block + back, layout_.bytes - back));
    return stream_.Mark(3);
  }

  // Queues the plan on the buffers in `block`, between the copies from and to resident arrays.
  absl::Status QueueSteps(std::byte* block, std::byte* workspace) {
    for (int seat = 0; seat < std::ssize(tasks_); ++seat) {
      PHASOR_RETURN_IF_ERROR(QueueResidentInputs(seat, block));
    }
    device::Bindings bindings = layout_.Bind(block);
    bindings.workspace = workspace;
    const int steps = static_cast<int>(executable_.plan().steps.size());
    PHASOR_RETURN_IF_ERROR(stream_.Launch(executable_, 0, steps, bindings));
    for (int seat = 0; seat < std::ssize(tasks_); ++seat) {
      tasks_[seat]->status = QueueResidentOutputs(seat, block);
    }
    return absl::OkStatus();
  }

  absl::Status QueueResidentInputs(int seat, std::byte* block) {
    const Task& task = *tasks_[seat];
    for (size_t i = 0; i < task.inputs.size(); ++i) {
      if (task.inputs[i].resident == nullptr) continue;
      const BatchLayout::Row& row = layout_.inputs[i];
      PHASOR_RETURN_IF_ERROR(
          QueueCopy(block + row.Seat(seat), task.inputs[i].resident->memory.get(), row.seat_bytes));
    }
    return absl::OkStatus();
  }

  absl::Status QueueResidentOutputs(int seat, const std::byte* block) {
    Task& task = *tasks_[seat];
    for (int i = 0; i < std::ssize(task.outputs); ++i) {
      if (task.outputs[i].place != Output::Place::kResident) continue;
      const BatchLayout::Row& row = layout_.outputs[i];
      PHASOR_RETURN_IF_ERROR(CreateResidentOutput(device_, task, i));
      PHASOR_RETURN_IF_ERROR(QueueCopy(task.outputs[i].resident->memory.get(),
                                       block + row.Seat(seat), row.seat_bytes));
    }
    return absl::OkStatus();
  }

  absl::Status QueueCopy(std::byte* to, const std::byte* from, int64_t bytes) {
    return bytes == 0 ? absl::OkStatus() : stream_.Copy(to, from, bytes);
  }

  // Takes a task's host outputs from their seats. A reply gets memory of its own, so that a caller
  // who is slow to read holds up neither the lane nor its neighbours' memory.
  absl::Status Scatter(int seat) {
    Task& task = *tasks_[seat];
    PHASOR_RETURN_IF_ERROR(task.graph.ReadFaults(
        {reinterpret_cast<const double*>(staging_ + layout_.faults.Seat(seat)),
         layout_.faults.seat_bytes / sizeof(double)}));
    for (size_t i = 0; i < task.outputs.size(); ++i) {
      const BatchLayout::Row& row = layout_.outputs[i];
      Output& output = task.outputs[i];
      if (output.place == Output::Place::kResident || row.seat_bytes == 0) continue;
      std::byte* to = output.place == Output::Place::kShared
                          ? output.shared.get()
                          : output.bytes.emplace_back(NewPiece(row.seat_bytes)).data.get();
      std::memcpy(to, staging_ + row.Seat(seat), row.seat_bytes);
    }
    return absl::OkStatus();
  }

  device::Device& device_;
  device::Stream& stream_;
  std::byte* staging_;
  const Tasks& tasks_;
  const device::Executable& executable_;
  const BatchLayout layout_;
  Timing timing_;
  Seconds copy_time_{};  // On the stream.
};

}  // namespace

void RunSmallBatch(Lane& lane, const Batch& batch) { SmallBatch(lane, batch).Run(); }

}  // namespace phasor::runtime
