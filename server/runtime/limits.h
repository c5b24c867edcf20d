#ifndef PHASOR_RUNTIME_LIMITS_H_
#define PHASOR_RUNTIME_LIMITS_H_

#include <chrono>
#include <cstdint>

namespace phasor::runtime {

using Clock = std::chrono::steady_clock;
using TimePoint = Clock::time_point;
using Seconds = std::chrono::duration<double>;

inline Clock::duration ToDuration(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(Seconds(seconds));
}

inline constexpr int64_t kKiB = 1024;
inline constexpr int64_t kMiB = 1024 * kKiB;
inline constexpr int64_t kGiB = 1024 * kMiB;

// How much the worker takes on. A size of 0 stands for the default that WithDefaults gives it.
struct Limits {
  static constexpr int kLargestBatch = 1024;
  static constexpr int kRegions = 512;  // Each takes a file descriptor.
  static constexpr int kReductionSeconds = 10;

  int64_t memory_bytes = 0;         // Resident arrays, regions, running calls and unread replies.
  int64_t resident_bytes = 0;       // The part of that which resident arrays and regions may take.
  int64_t quota_bytes = 0;          // The part of it which one credential may take.
  int64_t queued_bytes = 0;         // Requests that have not been answered.
  int64_t pinned_bytes = 4 * kGiB;  // A quarter for transfers, the rest for regions.
  int open_rpcs = 8192;
  int arrays = 1 << 18;
  int new_plans = 256;  // Waiting to be compiled.
  int cached_plans = 512;
  int max_batch = 64;
  double lease_seconds = 60;
  // If so, each credential gets at most half of every limit but the memory, which has a quota.
  bool several_credentials = false;

  // For the tables of cached plans, which are outside the budget.
  int64_t table_bytes() const { return memory_bytes / 8 + 1; }

  // For a device with `free_bytes` of memory.
  [[nodiscard]] Limits WithDefaults(int64_t free_bytes) const;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_LIMITS_H_
