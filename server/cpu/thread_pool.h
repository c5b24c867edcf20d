#ifndef PHASOR_CPU_THREAD_POOL_H_
#define PHASOR_CPU_THREAD_POOL_H_

#include <cstdint>
#include <memory>

#include "absl/functional/function_ref.h"

namespace phasor::cpu {

// The threads that all of a device's streams share. Thread-safe.
class ThreadPool {
 public:
  // Up to `callers` at once each join their own loop, and so never wait for another's to end.
  // Places that nobody takes slow every loop a little.
  ThreadPool(int threads, int callers);
  ~ThreadPool();

  int threads() const { return threads_; }

  // Calls body(first, last) on ranges that cover [0, count), and returns when all are done. An
  // item takes about as long as copying `item_work` bytes; little work stays on this thread.
  void ForEach(int64_t count, int64_t item_work,
               absl::FunctionRef<void(int64_t, int64_t)> body) const;

  // Calls `body` so that any oneTBB loop inside it runs on this pool.
  void Enter(absl::FunctionRef<void()> body) const;

 private:
  struct Arena;

  int threads_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_THREAD_POOL_H_
