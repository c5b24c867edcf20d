#ifndef PHASOR_BENCH_SERVING_OPERATIONS_H_
#define PHASOR_BENCH_SERVING_OPERATIONS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "bench/report.h"
#include "proto/address.h"

namespace phasor::bench {

struct OperationOptions {
  std::string server = wire::kDefaultAddress;
  std::string rpc;
  std::vector<std::string> inputs;  // The .npy files, each named for its input.
  std::string program;              // A JSON file, for Run.
  int64_t side = 32;                // For GeneratePropagator.
  double seconds = 1;
};

// Reports one caller's median through the SDK, for a call that bench/interfaces.py makes through
// the other interfaces.
void TimeOperation(const OperationOptions& options, Report& report);

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_SERVING_OPERATIONS_H_
