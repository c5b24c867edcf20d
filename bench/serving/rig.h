#ifndef PHASOR_BENCH_SERVING_RIG_H_
#define PHASOR_BENCH_SERVING_RIG_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "bench/serving/load.h"
#include "processes/private_folder.h"
#include "processes/worker_process.h"

namespace phasor::bench {

// How a worker differs from the default one.
enum class Variant : uint8_t { kDefault, kNoBatching, kNoMetrics, kTls };

// Starts workers as cases need them, and measures loads on them. Not thread-safe.
class Rig {
 public:
  // With a `server`, that is the default worker, and there are no others.
  Rig(std::string server, std::vector<std::string> worker_flags, absl::Duration duration)
      : server_(std::move(server)), worker_flags_(std::move(worker_flags)), duration_(duration) {}

  // These fail if any call does. Many stock callers are spread over processes.
  absl::StatusOr<Summary> Measure(Load load, Variant variant = Variant::kDefault);
  // One stock caller, while another process runs a scan and moves large arrays back and forth.
  absl::StatusOr<Summary> MeasureBesideHeavyWork();

 private:
  absl::StatusOr<std::string> AddressOf(Variant variant);
  absl::StatusOr<std::vector<std::string>> FlagsOf(Variant variant) const;

  const std::string server_;
  const std::vector<std::string> worker_flags_;
  const absl::Duration duration_;
  test::PrivateFolder secrets_;
  std::map<Variant, std::unique_ptr<test::WorkerProcess>> workers_;
};

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_SERVING_RIG_H_
