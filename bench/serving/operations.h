#ifndef PHASOR_BENCH_SERVING_OPERATIONS_H_
#define PHASOR_BENCH_SERVING_OPERATIONS_H_

#include <cstdint>
#include <string>

#include "bench/report.h"
#include "proto/address.h"

namespace phasor::bench {

struct OperationOptions {
  std::string server = wire::kDefaultAddress;
  std::string rpc;    // All if empty.
  int64_t side = 32;  // A power of two. Calls take about as much data as a complex64 square.
  double seconds = 1;
};

// Reports one caller's median for each operation through the SDK, with the calls that
// bench/interfaces.py makes through the other interfaces.
void TimeOperations(const OperationOptions& options, Report& report);

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_SERVING_OPERATIONS_H_
