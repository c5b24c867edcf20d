#ifndef PHASOR_BENCH_SERVING_SWEEP_H_
#define PHASOR_BENCH_SERVING_SWEEP_H_

#include <string>
#include <vector>

#include "bench/report.h"
#include "bench/serving/load.h"
#include "proto/address.h"

namespace phasor::bench {

struct SweepOptions {
  std::string server = wire::kDefaultAddress;
  ClientOptions client;
  Load::Mode mode = Load::Mode::kStart;
  Shape shape = {1024};
  std::vector<int> concurrencies;  // By default a sweep, or 64 if there are rates.
  std::vector<double> rates;
  double seconds = 1;
};

// Applies each concurrency at each rate, and reports what came of it.
void Sweep(const SweepOptions& options, Report& report);

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_SERVING_SWEEP_H_
