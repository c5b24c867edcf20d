#ifndef PHASOR_RUNTIME_JOB_H_
#define PHASOR_RUNTIME_JOB_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "device/device.h"
#include "runtime/copier.h"
#include "runtime/recipe.h"
#include "runtime/task.h"

namespace phasor::runtime {

// Runs one task of any size by itself, a round at a time, and holds its device memory meanwhile.
// Resident arrays are bound where they are. For one thread at a time.
class Job {
 public:
  // Requires a task that has its memory reserved and outlives the job.
  Job(device::Device& device, Copier& copier, Task& task, ExecutablePtr executable);

  // Runs the next round on any stream, adds to the task's outputs and timing, and returns with
  // the stream idle. Asks `may_go_on` after about every millisecond of work, and stops if that
  // fails. After an error the job is of no more use.
  absl::Status RunRound(device::Stream& stream, absl::FunctionRef<absl::Status()> may_go_on);

  bool finished() const { return round_ == rounds_; }

 private:
  absl::StatusOr<std::byte*> Allocate(int64_t bytes);
  absl::Status BindBuffers();
  absl::Status CopyIn(device::Stream& stream);
  absl::Status Compute(device::Stream& stream, absl::FunctionRef<absl::Status()> may_go_on);
  absl::Status QueueParameters(device::Stream& stream);
  absl::Status CheckFaults(device::Stream& stream) const;
  absl::Status CopyOut(device::Stream& stream, int index);

  device::Device& device_;
  Copier& copier_;
  Task& task_;
  const ExecutablePtr executable_;
  const int64_t rounds_;
  int64_t round_ = 0;
  std::vector<int64_t> parameters_;
  std::vector<std::shared_ptr<std::byte>> buffers_;  // The outputs' first, then the rest.
  device::Bindings bindings_;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_JOB_H_
