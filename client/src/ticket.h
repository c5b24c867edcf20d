#ifndef PHASOR_CLIENT_SRC_TICKET_H_
#define PHASOR_CLIENT_SRC_TICKET_H_

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

#include "absl/status/statusor.h"
#include "client/src/watch.h"
#include "phasor/call.h"

namespace phasor::sdk {

class Exchange;

// Where a started call's outcome and its Call meet. Thread-safe.
class Ticket {
 public:
  explicit Ticket(const CallOptions& options) : watch_(options) {}

  Watch& watch() { return watch_; }

  // These two come before any other thread sees the ticket.
  // Says that the call touches its caller's callbacks or buffers, so cannot end while it runs.
  void SetAttended() { attended_ = true; }
  // Says whom Cancel tells.
  void SetExchange(std::weak_ptr<Exchange> exchange, uint64_t id);

  bool attended() const { return attended_; }

  // A helper thread calls this before it runs the call. False if the call has ended already.
  bool Claim();

  // Ends the call, unless it has ended.
  void Settle(absl::StatusOr<Result> outcome);

  void Cancel();

  // Whether the call has ended by `until`. Its deadline ends it, if nothing else does.
  bool Await(absl::Time until);

  // Requires that the call has ended.
  const absl::StatusOr<Result>& outcome() const { return outcome_; }

 private:
  // Ends the call with `reason` now, or leaves that to the thread that runs an attended one.
  void Stop(absl::Status reason);
  void End(absl::StatusOr<Result> outcome, std::unique_lock<std::mutex> lock);

  Watch watch_;
  bool attended_ = false;
  std::weak_ptr<Exchange> exchange_;
  uint64_t id_ = 0;

  std::mutex mutex_;
  std::condition_variable on_end_;
  bool claimed_ = false;
  bool ended_ = false;
  absl::StatusOr<Result> outcome_{absl::Status(absl::StatusCode::kUnknown, "")};
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_TICKET_H_
