#ifndef PHASOR_BENCH_REPORT_H_
#define PHASOR_BENCH_REPORT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace phasor::bench {

// One measurement, beside what it should be compared with, in the same unit.
struct Row {
  std::string name;
  double value = 0;
  std::string unit = "ms";
  bool higher_is_better = false;
  std::string peer;
  std::optional<double> peer_value;
  std::optional<double> target;  // The least speed-up over the peer that will do.
  std::optional<double> limit;   // What the hardware allows.
  std::string note;

  std::optional<double> speedup() const;
};

// Collects a run's rows and failures, for standard output and standard error. Not thread-safe.
class Report {
 public:
  bool& json() { return json_; }

  // Prints a line of the table at once, unless the report is JSON.
  void Add(Row row);
  void Fail(const std::string& name, const absl::Status& status);

  // Prints the JSON, if wanted, and returns the exit code: 1 if anything could not be measured.
  int Finish() const;

 private:
  bool json_ = false;
  bool failed_ = false;
  std::vector<Row> rows_;
};

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_REPORT_H_
