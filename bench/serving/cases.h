#ifndef PHASOR_BENCH_SERVING_CASES_H_
#define PHASOR_BENCH_SERVING_CASES_H_

#include <string>

#include "bench/report.h"

namespace phasor::bench {

struct ServingOptions {
  std::string server;  // If empty, private workers are started.
  std::string worker_flags;
  std::string peers;
  std::string filter;
  double seconds = 1;
  int repeats = 1;
};

// Measures each serving case that matches the filter. With a `server`, leaves out those that
// compare differently started workers.
void TimeServing(const ServingOptions& options, Report& report);

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_SERVING_CASES_H_
