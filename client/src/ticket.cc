#include "client/src/ticket.h"

#include <utility>

#include "client/src/exchange.h"

namespace phasor::sdk {

void Ticket::SetExchange(std::weak_ptr<Exchange> exchange, uint64_t id) {
  exchange_ = std::move(exchange);
  id_ = id;
}

bool Ticket::Claim() {
  const std::lock_guard lock(mutex_);
  if (ended_) return false;
  watch_.MoveToThisThread();
  return claimed_ = true;
}

void Ticket::Settle(absl::StatusOr<Result> outcome) {
  std::unique_lock lock(mutex_);
  if (!ended_) End(std::move(outcome), std::move(lock));
}

void Ticket::End(absl::StatusOr<Result> outcome, std::unique_lock<std::mutex> lock) {
  // What the callbacks hold, a Client perhaps, must not be left for a helper thread to destroy.
  if (attended_) watch_.DropCallbacks();
  outcome_ = std::move(outcome);
  ended_ = true;
  lock.unlock();
  on_end_.notify_all();
}

void Ticket::Stop(absl::Status reason) {
  std::unique_lock lock(mutex_);
  if (ended_ || (attended_ && claimed_)) return;
  End(std::move(reason), std::move(lock));
  if (const std::shared_ptr<Exchange> exchange = exchange_.lock()) exchange->Cancel(id_);
}

void Ticket::Cancel() {
  if (const std::lock_guard lock(mutex_); ended_) return;
  watch_.Cancel();
  Stop(CancelledByCaller());
}

bool Ticket::Await(absl::Time until) {
  const auto ended_by = [&](absl::Time time) {
    std::unique_lock lock(mutex_);
    return ended_ || on_end_.wait_until(lock, absl::ToChronoTime(time), [&] { return ended_; });
  };
  if (watch_.deadline() < until && !ended_by(watch_.deadline())) Stop(PastDeadline());
  return ended_by(until);
}

}  // namespace phasor::sdk
