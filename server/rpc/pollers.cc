#include "rpc/pollers.h"

#include <chrono>

#include "rpc/session.h"

namespace phasor::rpc {
namespace {

// A spinner needs help if it works for this long, or through this many events (about five calls'
// worth), without a pause. It then gets help for a good while.
constexpr std::chrono::microseconds kPatience(500);
constexpr int kMostBacklog = 16;
constexpr std::chrono::milliseconds kCrowdedTime(100);

// A poll serves one socket, which may yield no event, so it takes several to show a pause.
constexpr int kIdlePolls = 4;

}  // namespace

Pollers::Pollers(grpc::CompletionQueue& queue, int threads, runtime::Clock::duration spin)
    : queue_(queue), spin_(spin) {
  for (int i = 0; i < threads; ++i) threads_.emplace_back([this] { Serve(); });
}

Pollers::~Pollers() { Serve(); }

void Pollers::Serve() {
  void* tag = nullptr;
  bool ok = false;
  while (queue_.Next(&tag, &ok)) {
    Session::Dispatch(tag, ok);
    if (spin_.count() == 0 || runtime::Clock::now() < crowded_until_.load()) continue;
    has_spinner_.exchange(true) ? StandBy() : Spin();
  }
}

void Pollers::Spin() {
  runtime::TimePoint now = runtime::Clock::now();
  caught_up_ = now;
  int empty_polls = 0;  // In a row.
  int backlog = 0;      // Events since the queue was last found idle.
  for (runtime::TimePoint end = now + spin_; now < end && now >= crowded_until_.load();) {
    void* tag = nullptr;
    bool ok = false;
    const auto next = queue_.AsyncNext(&tag, &ok, gpr_inf_past(GPR_CLOCK_MONOTONIC));
    if (next == grpc::CompletionQueue::SHUTDOWN) break;
    const bool has_event = next == grpc::CompletionQueue::GOT_EVENT;
    // The kernel may have woken the caller on this very core.
    has_event ? Session::Dispatch(tag, ok) : std::this_thread::yield();
    now = runtime::Clock::now();
    if (has_event) {
      end = now + spin_;
      empty_polls = 0;
      if (++backlog > kMostBacklog) crowded_until_ = now + kCrowdedTime;
    } else if (++empty_polls >= kIdlePolls) {
      caught_up_ = now;
      backlog = 0;
    }
  }
  has_spinner_ = false;
}

void Pollers::StandBy() {
  const std::lock_guard turn(standing_by_);  // One thread is enough to watch the spinner.
  for (auto now = runtime::Clock::now(); has_spinner_ && now >= crowded_until_.load();) {
    std::this_thread::sleep_for(kPatience);
    now = runtime::Clock::now();
    if (has_spinner_ && now - caught_up_.load() > kPatience) crowded_until_ = now + kCrowdedTime;
  }
}

}  // namespace phasor::rpc
