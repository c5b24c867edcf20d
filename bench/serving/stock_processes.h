#ifndef PHASOR_BENCH_SERVING_STOCK_PROCESSES_H_
#define PHASOR_BENCH_SERVING_STOCK_PROCESSES_H_

// Stock callers spread over processes, since one gRPC client process cannot saturate a worker.

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "bench/serving/tally.h"

namespace phasor::bench {

// The subcommand that makes this program one such process. Its arguments are a StockOrder.
inline constexpr char kStockCommand[] = "stock-process";

struct StockOrder {
  std::string server;
  int threads = 1;
  int64_t begin_us = 0;  // Load::begin, since the Unix epoch.
  int64_t duration_us = 0;
};

// Applies the load, and prints its figures on one line.
absl::Status ServeAsStockProcess(const StockOrder& order);

// Gives the rate and the mean batch size of all the processes together, and the latencies of the
// slowest. Blocks.
absl::StatusOr<Summary> ApplyStockProcesses(const std::string& server, int processes, int threads,
                                            absl::Duration duration);

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_SERVING_STOCK_PROCESSES_H_
