#include "bench/serving/sweep.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace phasor::bench {
namespace {

void ReportPoint(const std::string& name, const Summary& summary, Report& report) {
  const auto& [queue, copy_in, compute, copy_out] = summary.mean_stages;
  const std::vector<Row> figures = {{"p50", summary.p50, "us"},
                                    {"p99", summary.p99, "us"},
                                    {"batch", summary.mean_batch, "calls"},
                                    {"queue", queue, "us"},
                                    {"copy in", copy_in, "us"},
                                    {"compute", compute, "us"},
                                    {"copy out", copy_out, "us"}};
  Row throughput = {name, summary.calls_per_second, "calls/s", true};
  // A program wants each figure by itself, and a person wants them on one line.
  for (Row figure : figures) {
    if (report.json()) {
      figure.name = absl::StrCat(name, ": ", figure.name);
      report.Add(std::move(figure));
    } else {
      absl::StrAppendFormat(&throughput.note, "%s %.1f %s  ", figure.name, figure.value,
                            figure.unit);
    }
  }
  report.Add(std::move(throughput));
  if (summary.failures > 0) {
    report.Fail(absl::StrCat(name, ": the first of ", summary.failures, " failures"),
                summary.first_failure);
  }
}

}  // namespace

void Sweep(const SweepOptions& options, Report& report) {
  std::vector<int> concurrencies = options.concurrencies;
  if (concurrencies.empty()) {
    concurrencies = options.rates.empty() ? std::vector{1, 4, 16, 64, 256} : std::vector{64};
  }
  for (const int concurrency : concurrencies) {
    for (const double rate : options.rates.empty() ? std::vector{0.0} : options.rates) {
      const std::string name =
          absl::StrCat("concurrency ", concurrency, rate > 0 ? absl::StrCat(", rate ", rate) : "");
      const absl::StatusOr<Summary> summary = ApplyLoad(
          {options.mode, options.shape, concurrency, rate, absl::Seconds(options.seconds)},
          options.server, options.client);
      if (!summary.ok()) return report.Fail(name, summary.status());
      ReportPoint(name, *summary, report);
    }
  }
}

}  // namespace phasor::bench
