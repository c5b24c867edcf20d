#include "client/src/watch.h"

#include <algorithm>

#include "absl/time/clock.h"

namespace phasor::sdk {

absl::Status CancelledByCaller() { return absl::CancelledError("the call was cancelled"); }

absl::Status PastDeadline() {
  return absl::DeadlineExceededError("the call did not end within its timeout");
}

Watch::Watch(const CallOptions& options)
    : on_progress_(options.on_progress), should_cancel_(options.should_cancel) {
  if (options.timeout != absl::InfiniteDuration()) deadline_ = absl::Now() + options.timeout;
  if (should_cancel_) last_asked_ = absl::Now();
}

absl::Status Watch::Check() {
  if (should_cancel_ && owner_ == std::this_thread::get_id() && !cancelled_ &&
      absl::Now() - last_asked_ >= kPollPeriod) {
    last_asked_ = absl::Now();
    if (should_cancel_()) Cancel();
  }
  if (cancelled_) return CancelledByCaller();
  if (deadline_ != absl::InfiniteFuture() && absl::Now() >= deadline_) return PastDeadline();
  return absl::OkStatus();
}

absl::Time Watch::NextCheck() const { return std::min(deadline_, absl::Now() + kPollPeriod); }

void Watch::ReportProgress(double fraction) const {
  if (on_progress_) on_progress_(fraction);
}

void Watch::DropCallbacks() {
  on_progress_ = nullptr;
  should_cancel_ = nullptr;
}

}  // namespace phasor::sdk
