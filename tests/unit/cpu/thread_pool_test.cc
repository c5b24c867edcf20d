#include "cpu/thread_pool.h"

#include <atomic>
#include <latch>
#include <thread>

#include "cpu/resources.h"
#include "gtest/gtest.h"

namespace phasor::cpu {
namespace {

constexpr int64_t kHeavyItem = int64_t{1} << 30;

TEST(ThreadPoolTest, ALoopEndsWhileAnotherHoldsEveryThread) {
  const int threads = std::min(AllowedCores(), 2);
  const ThreadPool pool(threads, /*callers=*/2);
  std::latch all_held(threads);
  std::latch released(1);
  const std::jthread holder([&] {
    pool.ForEach(threads, kHeavyItem, [&](int64_t first, int64_t last) {
      all_held.count_down(last - first);
      released.wait();
    });
  });
  all_held.wait();

  std::atomic<int64_t> done = 0;
  pool.ForEach(100, kHeavyItem, [&](int64_t first, int64_t last) { done += last - first; });
  released.count_down();

  EXPECT_EQ(done, 100);
}

}  // namespace
}  // namespace phasor::cpu
