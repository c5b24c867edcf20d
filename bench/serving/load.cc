#include "bench/serving/load.h"

#include <algorithm>
#include <complex>
#include <deque>
#include <random>
#include <thread>
#include <vector>

#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "bench/serving/callers.h"

namespace phasor::bench {
namespace {

// When one thread's calls are due.
class Pace {
 public:
  // Threads are staggered, so that together they send evenly.
  Pace(double rate, int thread, int threads)
      : interval_(rate > 0 ? absl::Seconds(threads / rate) : absl::ZeroDuration()),
        due_(absl::Now() + interval_ * thread / threads) {}

  absl::Duration time_to_next() const { return due_ - absl::Now(); }

  // Waits until the next call is due, and returns when that was.
  absl::Time Await() {
    if (interval_ == absl::ZeroDuration()) return absl::Now();
    absl::SleepFor(time_to_next());
    return std::exchange(due_, due_ + interval_);
  }

 private:
  absl::Duration interval_;
  absl::Time due_;
};

absl::StatusOr<Array> NoiseOfShape(const Shape& shape) {
  PHASOR_ASSIGN_OR_RETURN(Array noise, Array::Allocate(DType::kComplex64, shape));
  std::minstd_rand random(1);
  std::uniform_real_distribution<float> part(-1, 1);
  std::generate_n(static_cast<float*>(noise.mutable_data()), 2 * noise.size(),
                  [&] { return part(random); });
  return noise;
}

void CallInTurn(const Caller& caller, Pace pace, Tally& tally) {
  while (absl::Now() < tally.end()) {
    const absl::Time sent = pace.Await();
    const absl::StatusOr<Timing> timing = caller();
    timing.ok() ? tally.Add(sent, *timing) : tally.Fail(timing.status());
  }
}

void KeepStarted(const Client& client, const Array& input, size_t at_once, Pace pace,
                 Tally& tally) {
  const Operation fft = WholeFft(input);
  std::deque<std::pair<absl::Time, Call>> calls;
  for (bool open = true; open || !calls.empty(); open = absl::Now() < tally.end()) {
    const bool has_room = open && calls.size() < at_once;
    if (has_room && (calls.empty() || pace.time_to_next() <= absl::ZeroDuration() ||
                     !calls.front().second.WaitFor(pace.time_to_next()))) {
      const absl::Time sent = pace.Await();
      calls.emplace_back(sent, client.Start(fft, input.view()));
      continue;
    }
    const absl::StatusOr<Result> result = calls.front().second.Wait();
    result.ok() ? tally.Add(calls.front().first, result->timing()) : tally.Fail(result.status());
    calls.pop_front();
  }
}

int ThreadsFor(const Load& load) {
  constexpr int kCallsPerStarter = 256;
  if (load.mode != Load::Mode::kStart) return load.concurrency;
  return std::clamp(load.concurrency / kCallsPerStarter, 1, 4);
}

absl::StatusOr<Caller> CallerFor(const Load& load, const std::string& address, const Client& client,
                                 const Array& input) {
  if (load.mode == Load::Mode::kStock) return StockCaller(address, input);
  if (load.mode == Load::Mode::kShared) return SharedCaller(client, input);
  return SdkCaller(client, input);
}

}  // namespace

absl::StatusOr<Summary> ApplyLoad(const Load& load, const std::string& address,
                                  const ClientOptions& options) {
  PHASOR_ASSIGN_OR_RETURN(const Client client, Connect(address, options));
  PHASOR_ASSIGN_OR_RETURN(const Array input, NoiseOfShape(load.shape));
  const int count = ThreadsFor(load);
  std::vector<Caller> callers(count);
  for (Caller& caller : callers) {
    PHASOR_ASSIGN_OR_RETURN(caller, CallerFor(load, address, client, input));
  }
  PHASOR_RETURN_IF_ERROR(callers[0]().status());  // This one waits for its plan to be compiled.

  const absl::Time begin =
      load.begin != absl::InfinitePast() ? load.begin : absl::Now() + load.duration / 4;
  Tally total(begin, begin + load.duration * 3 / 4);
  std::vector<Tally> tallies(count, total);
  const auto work = [&](int i) {
    const Pace pace(load.rate, i, count);
    if (load.mode != Load::Mode::kStart) return CallInTurn(callers[i], pace, tallies[i]);
    KeepStarted(client, input, (load.concurrency + i) / count, pace, tallies[i]);
  };
  std::vector<std::jthread> threads(count);
  for (int i = 0; i < count; ++i) threads[i] = std::jthread(work, i);
  threads.clear();
  for (const Tally& tally : tallies) total.Merge(tally);
  return total.Summarize();
}

}  // namespace phasor::bench
