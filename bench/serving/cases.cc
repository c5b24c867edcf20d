#include "bench/serving/cases.h"

#include <algorithm>
#include <optional>
#include <variant>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "bench/serving/plain_service.h"
#include "bench/serving/rig.h"

namespace phasor::bench {
namespace {

enum class Figure : uint8_t { kRate, kMedian, kP99BesideHeavyWork };

struct ServingCase {
  std::string name;
  Load load;
  Figure figure;
  std::string peer;
  // Figures from elsewhere, another load, or the same load on another worker.
  std::variant<std::optional<Summary>, Load, Variant> baseline;
  std::optional<double> target;
};

std::vector<ServingCase> ServingCases(const PlainService& plain) {
  using enum Load::Mode;
  using enum Figure;
  const Load lone = {kStock};
  const Load crowd = {.mode = kStock, .concurrency = 64};
  const Load started = {.mode = kStart, .concurrency = 1024};
  const Load large = {kRun, {2048, 2048}};
  std::vector<ServingCase> cases = {
      {"target: one stock caller, 1024 points", lone, kMedian, "plain", plain.lone, 1 / 1.25},
      {"target: 64 stock callers", crowd, kRate, "plain", plain.crowd, 1.5},
      {"target: Start", started, kRate, "plain", plain.crowd, 8},
      {"target: 2048 x 2048 over TCP", large, kMedian, "plain", plain.large, 7},
      {"target: 2048 x 2048 in shared memory",
       {kShared, large.shape},
       kMedian,
       "plain",
       plain.large,
       40},
      {"lone: Run", {kRun}, kMedian, "stock", lone},
      {"lone: Start", {kStart}, kMedian, "stock", lone},
      {"fairness: p99 beside a scan and a transfer", lone, kP99BesideHeavyWork, "bound",
       Summary{.p99 = 5000}, 1},
      {"batching: 64 stock callers", crowd, kRate, "off", Variant::kNoBatching},
      {"batching: Start", started, kRate, "off", Variant::kNoBatching},
      {"metrics: Start", started, kRate, "off", Variant::kNoMetrics, 0.97},
      {"plaintext: lone Run", {kRun}, kMedian, "TLS", Variant::kTls},
      {"plaintext: Start", started, kRate, "TLS", Variant::kTls},
      {"plaintext: 2048 x 2048", large, kMedian, "TLS", Variant::kTls}};
  for (int power = 8; power <= 22; power += 2) {
    const Shape shape = {int64_t{1} << power};
    cases.push_back({absl::StrCat("size: 2^", power, " over TCP"), {kRun, shape}, kMedian});
    cases.push_back(
        {absl::StrCat("size: 2^", power, " in shared memory"), {kShared, shape}, kMedian});
  }
  return cases;
}

double FigureOf(const Summary& summary, Figure figure) {
  if (figure == Figure::kRate) return summary.calls_per_second;
  return figure == Figure::kMedian ? summary.p50 : summary.p99;
}

std::string NoteOn(const Summary& summary) {
  std::string note = absl::StrFormat("batch %.1f", summary.mean_batch);
  absl::StrAppendFormat(&note, "; p50 %.0f, p99 %.0f us", summary.p50, summary.p99);
  if (const auto& [queue, copy_in, compute, copy_out] = summary.mean_stages; compute > 0) {
    absl::StrAppendFormat(&note, "; queue %.0f, in %.0f, compute %.0f, out %.0f us", queue, copy_in,
                          compute, copy_out);
  }
  return note;
}

absl::StatusOr<Row> MeasureOnce(const ServingCase& c, Rig& rig) {
  PHASOR_ASSIGN_OR_RETURN(const Summary ours, c.figure == Figure::kP99BesideHeavyWork
                                                  ? rig.MeasureBesideHeavyWork()
                                                  : rig.Measure(c.load));
  std::optional<Summary> theirs;
  if (const auto* load = std::get_if<Load>(&c.baseline)) {
    PHASOR_ASSIGN_OR_RETURN(theirs, rig.Measure(*load));
  } else if (const auto* variant = std::get_if<Variant>(&c.baseline)) {
    PHASOR_ASSIGN_OR_RETURN(theirs, rig.Measure(c.load, *variant));
  } else {
    theirs = std::get<std::optional<Summary>>(c.baseline);
  }
  const bool rate = c.figure == Figure::kRate;
  return Row{.name = c.name,
             .value = FigureOf(ours, c.figure),
             .unit = rate ? "calls/s" : "us",
             .higher_is_better = rate,
             .peer = c.peer,
             .peer_value = theirs ? std::optional(FigureOf(*theirs, c.figure)) : std::nullopt,
             .target = c.target,
             .note = NoteOn(ours)};
}

absl::StatusOr<Row> MeasureCase(const ServingCase& c, Rig& rig, int repeats) {
  std::vector<Row> rows(repeats);
  for (Row& row : rows) {
    PHASOR_ASSIGN_OR_RETURN(row, MeasureOnce(c, rig));
  }
  std::ranges::sort(rows, {}, [](const Row& row) { return row.speedup().value_or(row.value); });
  return rows[repeats / 2];
}

}  // namespace

void TimeServing(const ServingOptions& options, Report& report) {
  const std::vector<std::string> wanted = absl::StrSplit(options.filter, '|');
  Rig rig(options.server, absl::StrSplit(options.worker_flags, ' ', absl::SkipEmpty()),
          absl::Seconds(options.seconds));
  for (const ServingCase& c : ServingCases(PlainService::Read(options.peers))) {
    const auto in_name = [&](const std::string& text) { return absl::StrContains(c.name, text); };
    if (std::ranges::none_of(wanted, in_name)) continue;
    if (!options.server.empty() && std::holds_alternative<Variant>(c.baseline)) continue;
    absl::StatusOr<Row> row = MeasureCase(c, rig, options.repeats);
    row.ok() ? report.Add(*std::move(row)) : report.Fail(c.name, row.status());
  }
}

}  // namespace phasor::bench
