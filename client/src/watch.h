#ifndef PHASOR_CLIENT_SRC_WATCH_H_
#define PHASOR_CLIENT_SRC_WATCH_H_

#include <atomic>
#include <functional>
#include <thread>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "phasor/call.h"

namespace phasor::sdk {

// How often anything that blocks looks at its Watch.
inline constexpr absl::Duration kPollPeriod = absl::Milliseconds(10);

absl::Status CancelledByCaller();
absl::Status PastDeadline();

// A call's link to its caller: the deadline, cancellation and callbacks. Any thread may check or
// cancel it, but the callbacks run only on the thread that owns it, at first its maker.
class Watch {
 public:
  explicit Watch(const CallOptions& options);

  absl::Time deadline() const { return deadline_; }
  bool has_callbacks() const { return on_progress_ || should_cancel_; }

  // CANCELLED or DEADLINE_EXCEEDED once the call should stop.
  absl::Status Check();
  void Cancel() { cancelled_ = true; }

  // When something that blocks should next call Check.
  absl::Time NextCheck() const;

  // For the owner only.
  void ReportProgress(double fraction) const;

  // These two require that no other thread is in Check.
  void MoveToThisThread() { owner_ = std::this_thread::get_id(); }
  void DropCallbacks();

 private:
  absl::Time deadline_ = absl::InfiniteFuture();
  std::atomic<bool> cancelled_ = false;
  std::thread::id owner_ = std::this_thread::get_id();
  std::function<void(double)> on_progress_;
  std::function<bool()> should_cancel_;
  absl::Time last_asked_;
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_WATCH_H_
