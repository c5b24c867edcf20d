#ifndef PHASOR_BENCH_SERVING_LOAD_H_
#define PHASOR_BENCH_SERVING_LOAD_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "bench/serving/tally.h"
#include "phasor/client.h"

namespace phasor::bench {

// A stream of complex64 FFTs over all axes of `shape`.
struct Load {
  enum class Mode : uint8_t {
    kStock,   // Generated unary stubs, a thread and a plaintext connection each.
    kRun,     // Client::Run, a thread each.
    kStart,   // Client::Start, from a few threads.
    kShared,  // Client::Run on shared memory.
  };

  Mode mode = Mode::kRun;
  Shape shape = {1024};
  int concurrency = 1;  // Calls under way at most.
  // Calls a second, or 0 for as many as return. A call that leaves late counts the delay.
  double rate = 0;
  absl::Duration duration = absl::Seconds(1);  // The first quarter of it only warms up.
  // When timing begins, for loads that must overlap. By default, a warm-up after the first call.
  absl::Time begin = absl::InfinitePast();
};

// Applies `load` to a worker, and blocks meanwhile. Fails if the first call does.
absl::StatusOr<Summary> ApplyLoad(const Load& load, const std::string& address,
                                  const ClientOptions& options);

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_SERVING_LOAD_H_
