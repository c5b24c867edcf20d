#include "runtime/runtime.h"

#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "runtime/text.h"

namespace phasor::runtime {

absl::StatusOr<std::unique_ptr<Runtime>> Runtime::Create(device::Device& device,
                                                         const Limits& limits) {
  const int64_t free_bytes = device.properties().free_bytes;
  const Limits full = limits.WithDefaults(free_bytes);
  if (full.memory_bytes > free_bytes || full.memory_bytes == 0) {
    return absl::InvalidArgumentError(
        absl::StrFormat("--memory-budget is %s, but the device has %s free; lower it",
                        FormatBytes(full.memory_bytes), FormatBytes(free_bytes)));
  }
  if (full.resident_bytes >= full.memory_bytes) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "--resident-limit is %s; keep it below the memory budget of %s, so that calls can run",
        FormatBytes(full.resident_bytes), FormatBytes(full.memory_bytes)));
  }
  std::unique_ptr<Runtime> runtime(new Runtime(device, full));
  PHASOR_ASSIGN_OR_RETURN(runtime->scheduler_, Scheduler::Create(device, runtime->copier_, full));
  return runtime;
}

Runtime::Runtime(device::Device& device, const Limits& limits)
    : device_(device),
      limits_(limits),
      budget_(limits),
      // A host device gains nothing from pinned memory.
      copier_(device, device.properties().is_host ? 0 : limits.pinned_bytes / 4),
      arrays_(Seconds(limits.lease_seconds)) {}

Account& Runtime::AccountOf(const std::string& credential) {
  const std::lock_guard lock(mutex_);
  std::unique_ptr<Account>& account = accounts_[credential];
  if (account == nullptr) account = std::make_unique<Account>(budget_);
  return *account;
}

}  // namespace phasor::runtime
