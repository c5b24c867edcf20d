#ifndef PHASOR_BENCH_SERVING_TALLY_H_
#define PHASOR_BENCH_SERVING_TALLY_H_

#include <array>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "phasor/call.h"

namespace phasor::bench {

// What a stretch of load came to. Times are in microseconds.
struct Summary {
  double calls_per_second = 0;
  double p50 = 0;
  double p99 = 0;
  double mean_batch = 0;
  std::array<double, 4> mean_stages{};  // Queue, copy in, compute, copy out.
  int64_t failures = 0;
  absl::Status first_failure;
};

// Collects the calls that end within a stretch of time. Not thread-safe: each caller has its own.
class Tally {
 public:
  Tally(absl::Time begin, absl::Time end) : begin_(begin), end_(end) {}

  absl::Time end() const { return end_; }

  // For a call that has just ended, and was or should have been sent at `sent`.
  void Add(absl::Time sent, const Timing& timing);
  void Fail(const absl::Status& status);
  void Merge(const Tally& other);

  Summary Summarize();

 private:
  absl::Time begin_;
  absl::Time end_;
  std::vector<float> latencies_;
  Summary sums_;
};

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_SERVING_TALLY_H_
