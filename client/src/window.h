#ifndef PHASOR_CLIENT_SRC_WINDOW_H_
#define PHASOR_CLIENT_SRC_WINDOW_H_

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

#include "absl/status/statusor.h"
#include "client/src/watch.h"

namespace phasor::sdk {

// Bounds the started calls that are under way, and their input, by making the next one wait.
// Thread-safe. Must outlive its seats.
class Window {
  struct Leave {
    void operator()(Window* window) const { window->Release(bytes); }
    int64_t bytes;
  };

 public:
  using Seat = std::unique_ptr<Window, Leave>;

  // Blocks until there is room, or `watch` says to stop.
  absl::StatusOr<Seat> Enter(int64_t bytes, Watch& watch);

 private:
  static constexpr int kMostCalls = 1024;
  static constexpr int64_t kMostBytes = 64 << 20;

  void Release(int64_t bytes);

  std::mutex mutex_;
  std::condition_variable room_;
  int calls_ = 0;
  int64_t bytes_ = 0;
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_WINDOW_H_
