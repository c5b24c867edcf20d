#ifndef PHASOR_BENCH_SERVING_PLAIN_SERVICE_H_
#define PHASOR_BENCH_SERVING_PLAIN_SERVICE_H_

#include <optional>
#include <string>

#include "bench/serving/tally.h"

namespace phasor::bench {

// The figures of the plain gRPC service that Phasor is compared with.
struct PlainService {
  // From its saved output. A case that the file lacks, or any if there is no file, stays empty.
  static PlainService Read(const std::string& path);

  std::optional<Summary> lone;   // One caller of 1024-point FFTs.
  std::optional<Summary> crowd;  // Eight processes of eight such callers.
  std::optional<Summary> large;  // One caller of 2048 x 2048 FFTs.
};

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_SERVING_PLAIN_SERVICE_H_
