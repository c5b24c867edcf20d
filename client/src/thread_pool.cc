#include "client/src/thread_pool.h"

#include <memory>
#include <utility>

namespace phasor::sdk {
namespace {

// Shared, because a helper may start only after every part is done and RunParts has returned.
struct Parts {
  Parts(int count, absl::FunctionRef<absl::Status(int)> part) : count(count), part(part) {}

  void TakeAll() {
    std::unique_lock lock(mutex);
    while (taken < count && status.ok()) {
      const int index = taken++;
      ++running;
      lock.unlock();
      const absl::Status outcome = part(index);
      lock.lock();
      status.Update(outcome);
      if (--running == 0) finished.notify_all();
    }
  }

  bool AwaitAll(absl::Duration timeout) {
    std::unique_lock lock(mutex);
    return finished.wait_for(lock, absl::ToChronoNanoseconds(timeout),
                             [&] { return running == 0; });
  }

  const int count;
  const absl::FunctionRef<absl::Status(int)> part;
  std::mutex mutex;
  std::condition_variable finished;
  int taken = 0;
  int running = 0;
  absl::Status status;
};

}  // namespace

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::Submit(absl::AnyInvocable<void()> work) {
  {
    const std::lock_guard lock(mutex_);
    queue_.push_back(std::move(work));
    if (!closing_ && idle_ < std::ssize(queue_) && std::ssize(threads_) < most_threads_) {
      threads_.emplace_back(&ThreadPool::Serve, this);
    }
  }
  changed_.notify_one();
}

void ThreadPool::Serve() {
  while (true) {
    std::unique_lock lock(mutex_);
    ++idle_;
    changed_.wait(lock, [&] { return closing_ || !queue_.empty(); });
    --idle_;
    if (queue_.empty()) return;
    absl::AnyInvocable<void()> work = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    work();
  }
}

absl::Status ThreadPool::RunParts(int count, Watch& watch,
                                  absl::FunctionRef<absl::Status(int)> part) {
  const auto parts = std::make_shared<Parts>(count, part);
  for (int i = 1; i < count; ++i) Submit([parts] { parts->TakeAll(); });
  parts->TakeAll();
  while (!parts->AwaitAll(kPollPeriod)) watch.Check().IgnoreError();
  return parts->status;
}

}  // namespace phasor::sdk
