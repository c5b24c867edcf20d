#ifndef PHASOR_CLIENT_SRC_THREAD_POOL_H_
#define PHASOR_CLIENT_SRC_THREAD_POOL_H_

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "client/src/watch.h"

namespace phasor::sdk {

// Threads for work that blocks, started as they are needed. Thread-safe.
class ThreadPool {
 public:
  explicit ThreadPool(int most_threads) : most_threads_(most_threads) {}

  // Runs what is still queued.
  ~ThreadPool();

  void Submit(absl::AnyInvocable<void()> work);

  // Runs `part` for each of 0 to count - 1, and returns the first error. The caller takes parts
  // too, so this cannot deadlock on a busy pool, and it goes on checking `watch` for the others.
  absl::Status RunParts(int count, Watch& watch, absl::FunctionRef<absl::Status(int)> part);

 private:
  void Serve();

  const int most_threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<absl::AnyInvocable<void()>> queue_;
  int idle_ = 0;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_THREAD_POOL_H_
