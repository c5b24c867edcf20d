#ifndef PHASOR_DEVICE_EXECUTABLE_H_
#define PHASOR_DEVICE_EXECUTABLE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "plan/plan.h"

namespace phasor::device {

// Of every allocation and workspace. Other bindings need only kBindingAlignment.
inline constexpr int64_t kAlignment = 256;
inline constexpr int64_t kBindingAlignment = 64;

// Where a batch's buffers are, by plan::Buffer::Role: in device or pinned memory, and not
// overlapping. Each holds its tasks' arrays end to end. An empty one may be null.
struct Bindings {
  absl::InlinedVector<const std::byte*, 4> inputs;
  absl::InlinedVector<std::byte*, 4> outputs;
  const std::byte* parameters = nullptr;
  std::byte* faults = nullptr;
  std::byte* workspace = nullptr;  // Device memory of Executable::workspace_bytes().
};

// A plan that a device has prepared. Immutable: several streams may run it at once, each with its
// own bindings. Must outlive the work queued from it.
class Executable {
 public:
  virtual ~Executable() = default;

  const plan::Plan& plan() const { return *plan_; }
  int tasks() const { return tasks_; }

  // For the whole batch: the plan's workspace, then the device's own scratch memory.
  int64_t workspace_bytes() const { return plan_->workspace_bytes * tasks_ + scratch_bytes(); }

  // About how much memory the tables of its library plans hold, for as long as it lives.
  virtual int64_t table_bytes() const = 0;

  // The first task's element 0 of `operand`. The next task's is Buffer::bytes further on.
  std::byte* Address(const plan::Operand& operand, const Bindings& bindings) const;

  // Memory that any step may use while it runs.
  std::byte* Scratch(const Bindings& bindings) const {
    return bindings.workspace + plan_->workspace_bytes * tasks_;
  }

 protected:
  Executable(std::shared_ptr<const plan::Plan> plan, int tasks)
      : plan_(std::move(plan)), tasks_(tasks) {}

 private:
  virtual int64_t scratch_bytes() const = 0;

  std::shared_ptr<const plan::Plan> plan_;
  int tasks_;
};

}  // namespace phasor::device

#endif  // PHASOR_DEVICE_EXECUTABLE_H_
