#include "cpu/thread_pool.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "cpu/resources.h"
#include "plan/array_spec.h"

namespace phasor::cpu {
namespace {

// Some tens of microseconds, which is what waking a thread costs.
constexpr int64_t kLeastSharedWork = int64_t{1} << 19;

}  // namespace

struct ThreadPool::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

// oneTBB gives no more threads than there are cores, and complains if it is asked to.
ThreadPool::ThreadPool(int threads, int callers)
    : threads_(threads),
      arena_(std::make_unique<Arena>(std::min(threads, AllowedCores()) - 1 + callers, callers)) {}

ThreadPool::~ThreadPool() = default;

void ThreadPool::ForEach(int64_t count, int64_t item_work,
                         absl::FunctionRef<void(int64_t, int64_t)> body) const {
  const int64_t grain = plan::CeilDivide(kLeastSharedWork, std::max<int64_t>(item_work, 1));
  if (threads_ == 1 || count <= grain) return body(0, count);
  Enter([&] {
    tbb::parallel_for(tbb::blocked_range<int64_t>(0, count, grain),
                      [&](const auto& range) { body(range.begin(), range.end()); });
  });
}

void ThreadPool::Enter(absl::FunctionRef<void()> body) const {
  // Isolated, so that a short call never waits behind a piece of a long one that it stole.
  arena_->execute([&] { tbb::this_task_arena::isolate(body); });
}

}  // namespace phasor::cpu
