#include "client/src/window.h"

#include "base/status_macros.h"

namespace phasor::sdk {

absl::StatusOr<Window::Seat> Window::Enter(int64_t bytes, Watch& watch) {
  while (true) {
    PHASOR_RETURN_IF_ERROR(watch.Check());
    std::unique_lock lock(mutex_);
    if (calls_ < kMostCalls && bytes_ < kMostBytes) {
      ++calls_;
      bytes_ += bytes;
      return Seat(this, {bytes});
    }
    room_.wait_until(lock, absl::ToChronoTime(watch.NextCheck()));
  }
}

void Window::Release(int64_t bytes) {
  // Waking a caller for each free seat would cost more than the call that takes it.
  constexpr int kSeatsWorthWaking = 32;
  const std::lock_guard lock(mutex_);
  --calls_;
  bytes_ -= bytes;
  if (calls_ <= kMostCalls - kSeatsWorthWaking && bytes_ < kMostBytes) room_.notify_all();
}

}  // namespace phasor::sdk
