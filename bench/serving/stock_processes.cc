#include "bench/serving/stock_processes.h"

#include <algorithm>
#include <iostream>
#include <memory>
#include <sstream>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "bench/serving/load.h"
#include "processes/child_process.h"

namespace phasor::bench {

absl::Status ServeAsStockProcess(const StockOrder& order) {
  const Load load = {.mode = Load::Mode::kStock,
                     .concurrency = order.threads,
                     .duration = absl::Microseconds(order.duration_us),
                     .begin = absl::FromUnixMicros(order.begin_us)};
  PHASOR_ASSIGN_OR_RETURN(const Summary summary, ApplyLoad(load, order.server, {}));
  PHASOR_RETURN_IF_ERROR(summary.first_failure);
  std::cout << summary.calls_per_second << ' ' << summary.mean_batch << ' ' << summary.p50 << ' '
            << summary.p99 << '\n'
            << std::flush;
  return absl::OkStatus();
}

absl::StatusOr<Summary> ApplyStockProcesses(const std::string& server, int processes, int threads,
                                            absl::Duration duration) {
  constexpr absl::Duration kTimeToStart = absl::Milliseconds(700);
  const std::vector<std::string> arguments = {
      kStockCommand, server, absl::StrCat(threads),
      absl::StrCat(absl::ToUnixMicros(absl::Now() + kTimeToStart + duration / 4)),
      absl::StrCat(absl::ToInt64Microseconds(duration))};
  std::vector<std::unique_ptr<test::ChildProcess>> children(processes);
  for (auto& child : children) {
    PHASOR_ASSIGN_OR_RETURN(
        child, test::ChildProcess::Start(test::ProgramBesideThis("phasor-bench"), arguments));
  }
  Summary total;
  for (const auto& child : children) {
    PHASOR_ASSIGN_OR_RETURN(const std::string line, child->ReadLine(duration + absl::Minutes(1)));
    Summary part;
    std::istringstream(line) >> part.calls_per_second >> part.mean_batch >> part.p50 >> part.p99;
    total.calls_per_second += part.calls_per_second;
    total.mean_batch += part.mean_batch / processes;
    total.p50 = std::max(total.p50, part.p50);
    total.p99 = std::max(total.p99, part.p99);
  }
  return total;
}

}  // namespace phasor::bench
