#include "bench/serving/tally.h"

#include <algorithm>

#include "absl/time/clock.h"

namespace phasor::bench {

void Tally::Add(absl::Time sent, const Timing& timing) {
  const absl::Time now = absl::Now();
  if (now < begin_ || now > end_) return;
  latencies_.push_back(static_cast<float>(absl::ToDoubleMicroseconds(now - sent)));
  sums_.mean_batch += timing.batch_size;
  const std::array stages = {timing.queue, timing.copy_in, timing.compute, timing.copy_out};
  for (size_t i = 0; i < stages.size(); ++i) {
    sums_.mean_stages[i] += absl::ToDoubleMicroseconds(stages[i]);
  }
}

void Tally::Fail(const absl::Status& status) {
  ++sums_.failures;
  sums_.first_failure.Update(status);
}

void Tally::Merge(const Tally& other) {
  latencies_.insert(latencies_.end(), other.latencies_.begin(), other.latencies_.end());
  sums_.mean_batch += other.sums_.mean_batch;
  for (size_t i = 0; i < sums_.mean_stages.size(); ++i) {
    sums_.mean_stages[i] += other.sums_.mean_stages[i];
  }
  sums_.failures += other.sums_.failures;
  sums_.first_failure.Update(other.sums_.first_failure);
}

Summary Tally::Summarize() {
  Summary summary = sums_;
  if (latencies_.empty()) return summary;
  std::ranges::sort(latencies_);
  const auto calls = static_cast<double>(latencies_.size());
  summary.calls_per_second = calls / absl::ToDoubleSeconds(end_ - begin_);
  summary.p50 = latencies_[latencies_.size() / 2];
  summary.p99 = latencies_[latencies_.size() * 99 / 100];
  summary.mean_batch /= calls;
  for (double& stage : summary.mean_stages) stage /= calls;
  return summary;
}

}  // namespace phasor::bench
