#include "support/run_graphs.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "base/status_macros.h"
#include "plan/fuse.h"

namespace phasor::test {
namespace {

// A batch on a device, with all the memory that it binds.
class GraphRun {
 public:
  GraphRun(device::Device& device, absl::Span<const GraphTask> tasks)
      : device_(device), tasks_(tasks), graph_(*tasks.front().graph) {}

  absl::StatusOr<std::vector<TaskResult>> Run(bool fuse) {
    plan::FusionRules rules = device_.properties().rules;
    rules.fuse = fuse;
    const auto plan = std::make_shared<const plan::Plan>(plan::Fuse(graph_, rules));
    PHASOR_ASSIGN_OR_RETURN(executable_, device_.Compile(plan, static_cast<int>(tasks_.size())));
    PHASOR_ASSIGN_OR_RETURN(stream_, device_.CreateStream(device::Priority::kUsual));
    PHASOR_RETURN_IF_ERROR(BindMemory());
    const int64_t rounds = graph_.rounds() ? graph_.rounds()->count() : 1;
    for (int64_t round = 0; round < rounds; ++round) PHASOR_RETURN_IF_ERROR(RunRound(round));
    PHASOR_RETURN_IF_ERROR(CheckInputsAreUnchanged());
    return Results();
  }

 private:
  int64_t ForAllTasks(int64_t bytes) const { return bytes * std::ssize(tasks_); }
  int64_t FaultBytes() const { return int64_t{2} * graph_.check_count() * sizeof(double); }
  int64_t RoundBytes(size_t output) const {
    return graph_.nodes()[graph_.outputs()[output].node].spec.bytes();
  }

  absl::Status CopyAndWait(void* to, const void* from, int64_t bytes) {
    if (bytes > 0) PHASOR_RETURN_IF_ERROR(stream_->Copy(to, from, bytes));
    return stream_->Wait();
  }

  // All bits set is a NaN in either precision.
  absl::StatusOr<std::byte*> AllocatePoisoned(int64_t bytes) {
    if (bytes == 0) return nullptr;
    PHASOR_ASSIGN_OR_RETURN(device::Memory memory, device_.Allocate(bytes));
    std::byte* const start = memory_.emplace_back(std::move(memory)).get();
    const std::string poison(std::min<int64_t>(bytes, 1 << 20), '\xff');
    PHASOR_RETURN_IF_ERROR(CopyAndWait(start, poison.data(), std::ssize(poison)));
    for (int64_t done = std::ssize(poison); done < bytes; done *= 2) {
      PHASOR_RETURN_IF_ERROR(CopyAndWait(start + done, start, std::min(done, bytes - done)));
    }
    return start;
  }

  absl::StatusOr<std::string> Download(const std::byte* from, int64_t bytes) {
    std::string copy(bytes, '\0');
    PHASOR_RETURN_IF_ERROR(CopyAndWait(copy.data(), from, bytes));
    return copy;
  }

  std::string JoinedInput(size_t input) const {
    std::string bytes;
    for (const GraphTask& task : tasks_) bytes += task.inputs[input]->bytes;
    return bytes;
  }

  absl::Status BindMemory() {
    for (size_t i = 0; i < graph_.inputs().size(); ++i) {
      const std::string bytes = JoinedInput(i);
      PHASOR_ASSIGN_OR_RETURN(std::byte* const input, AllocatePoisoned(std::ssize(bytes)));
      PHASOR_RETURN_IF_ERROR(CopyAndWait(input, bytes.data(), std::ssize(bytes)));
      bindings_.inputs.push_back(input);
    }
    for (size_t i = 0; i < graph_.outputs().size(); ++i) {
      PHASOR_ASSIGN_OR_RETURN(bindings_.outputs.emplace_back(),
                              AllocatePoisoned(ForAllTasks(RoundBytes(i))));
      for (std::vector<HostArray>& outputs : outputs_) {
        outputs.push_back({.spec = graph_.OutputSpec(static_cast<int>(i))});
      }
    }
    const int64_t parameter_bytes = std::ssize(graph_.parameters()) * int64_t{sizeof(int64_t)};
    PHASOR_ASSIGN_OR_RETURN(parameters_, AllocatePoisoned(ForAllTasks(parameter_bytes)));
    bindings_.parameters = parameters_;
    PHASOR_ASSIGN_OR_RETURN(bindings_.workspace, AllocatePoisoned(executable_->workspace_bytes()));
    PHASOR_ASSIGN_OR_RETURN(bindings_.faults, AllocatePoisoned(ForAllTasks(FaultBytes())));
    if (FaultBytes() == 0) return absl::OkStatus();
    return stream_->Zero(bindings_.faults, ForAllTasks(FaultBytes()));
  }

  absl::Status UploadParameters(int64_t round) {
    std::vector<int64_t> cells;
    for (const GraphTask& task : tasks_) {
      const size_t first = cells.size();
      cells.insert(cells.end(), task.graph->parameters().begin(), task.graph->parameters().end());
      if (const auto& rounds = graph_.rounds()) {
        cells[first + rounds->parameter] = round * rounds->rows_per_round;
      }
    }
    return CopyAndWait(parameters_, cells.data(), std::ssize(cells) * int64_t{sizeof(int64_t)});
  }

  absl::Status RunRound(int64_t round) {
    const plan::Plan& plan = executable_->plan();
    PHASOR_RETURN_IF_ERROR(UploadParameters(round));
    PHASOR_RETURN_IF_ERROR(stream_->Launch(*executable_, round == 0 ? 0 : plan.first_round_step,
                                           static_cast<int>(plan.steps.size()), bindings_));
    for (size_t i = 0; i < graph_.outputs().size(); ++i) {
      const int64_t stride = RoundBytes(i);
      PHASOR_ASSIGN_OR_RETURN(const std::string bytes,
                              Download(bindings_.outputs[i], ForAllTasks(stride)));
      for (size_t task = 0; task < tasks_.size(); ++task) {
        HostArray& output = outputs_[task][i];
        const int64_t missing = output.spec.bytes() - std::ssize(output.bytes);
        output.bytes.append(bytes, task * stride, std::min(stride, missing));
      }
    }
    return stream_->Wait();
  }

  absl::Status CheckInputsAreUnchanged() {
    for (size_t i = 0; i < graph_.inputs().size(); ++i) {
      const std::string before = JoinedInput(i);
      PHASOR_ASSIGN_OR_RETURN(const std::string after,
                              Download(bindings_.inputs[i], std::ssize(before)));
      if (after != before) return absl::DataLossError("the run changed an input");
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<TaskResult>> Results() {
    std::vector<TaskResult> results;
    std::vector<double> faults(FaultBytes() / sizeof(double));
    for (size_t task = 0; task < tasks_.size(); ++task) {
      PHASOR_RETURN_IF_ERROR(
          CopyAndWait(faults.data(), bindings_.faults + task * FaultBytes(), FaultBytes()));
      const absl::Status status = tasks_[task].graph->ReadFaults(faults);
      results.push_back(status.ok() ? TaskResult(std::move(outputs_[task])) : TaskResult(status));
    }
    return results;
  }

  device::Device& device_;
  absl::Span<const GraphTask> tasks_;
  const plan::Graph& graph_;
  std::vector<std::vector<HostArray>> outputs_{tasks_.size()};
  std::unique_ptr<device::Executable> executable_;
  std::vector<device::Memory> memory_;
  std::unique_ptr<device::Stream> stream_;
  std::byte* parameters_ = nullptr;
  device::Bindings bindings_;
};

}  // namespace

absl::StatusOr<std::vector<TaskResult>> RunGraphs(device::Device& device,
                                                  absl::Span<const GraphTask> tasks, bool fuse) {
  for (const GraphTask& task : tasks.subspan(1)) {
    if (task.graph->Key() != tasks.front().graph->Key()) {
      return absl::FailedPreconditionError("the graphs of a batch have different keys");
    }
  }
  return GraphRun(device, tasks).Run(fuse);
}

}  // namespace phasor::test
