#ifndef PHASOR_RPC_POLLERS_H_
#define PHASOR_RPC_POLLERS_H_

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "grpcpp/completion_queue.h"
#include "runtime/limits.h"

namespace phasor::rpc {

// The threads that hand a completion queue's events to their sessions.
//
// Waking a thread can take longer than a small call does. So while calls follow closely on one
// another and one thread keeps up with them, that thread spins on the queue and the rest stay out
// of its way. With no calls all threads sleep, and with many all work.
class Pollers {
 public:
  // A thread spins for at most `spin` after an event. `queue` must outlive this.
  Pollers(grpc::CompletionQueue& queue, int threads, runtime::Clock::duration spin);

  // Requires a queue that has been shut down, and blocks until it is drained.
  ~Pollers();

 private:
  void Serve();
  void Spin();
  void StandBy();

  grpc::CompletionQueue& queue_;
  const runtime::Clock::duration spin_;
  std::atomic<bool> has_spinner_ = false;
  std::atomic<runtime::TimePoint> caught_up_;  // When the spinner last had a pause.
  std::atomic<runtime::TimePoint> crowded_until_;
  std::mutex standing_by_;
  std::vector<std::jthread> threads_;
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_POLLERS_H_
