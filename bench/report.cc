#include "bench/report.h"

#include <iostream>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"

namespace phasor::bench {
namespace {

std::string Figure(std::optional<double> value) {
  if (!value) return "";
  return *value >= 1000 ? absl::StrFormat("%.0f", *value) : absl::StrFormat("%.4g", *value);
}

void PrintLine(const std::string& name, const std::string& value, const std::string& unit,
               const std::string& limit, const std::string& peer, const std::string& speedup,
               const std::string& target, const std::string& note) {
  const std::string line = absl::StrFormat("%-52s %9s %-7s %8s %22s %8s %-12s %s", name, value,
                                           unit, limit, peer, speedup, target, note);
  std::cout << absl::StripTrailingAsciiWhitespace(line) << '\n' << std::flush;
}

}  // namespace

std::optional<double> Row::speedup() const {
  if (!peer_value) return std::nullopt;
  return higher_is_better ? value / *peer_value : *peer_value / value;
}

void Report::Add(Row row) {
  if (!json_) {
    if (rows_.empty()) PrintLine("case", "Phasor", "", "limit", "peer", "speed-up", "target", "");
    const std::optional<double> speedup = row.speedup();
    std::string target = row.target ? absl::StrFormat("%.3gx", *row.target) : "";
    if (row.target && speedup) target += *speedup >= *row.target ? " met" : " MISSED";
    PrintLine(row.name, Figure(row.value), row.unit, Figure(row.limit),
              speedup ? row.peer + " " + Figure(row.peer_value) : "",
              speedup ? absl::StrFormat("%.2fx", *speedup) : "", target, row.note);
  }
  rows_.push_back(std::move(row));
}

void Report::Fail(const std::string& name, const absl::Status& status) {
  std::cerr << name << ": " << status.message() << '\n';
  failed_ = true;
}

int Report::Finish() const {
  if (json_) {
    auto list = nlohmann::ordered_json::array();
    for (const Row& row : rows_) {
      nlohmann::ordered_json& entry = list.emplace_back(
          nlohmann::ordered_json{{"case", row.name}, {"value", row.value}, {"unit", row.unit}});
      if (const std::optional<double> speedup = row.speedup()) {
        entry.update({{"peer", row.peer},
                      {"peer_value", row.peer_value.value_or(0)},
                      {"speedup", *speedup}});
      }
      if (row.target) entry["target"] = *row.target;
      if (row.limit) entry["limit"] = *row.limit;
      if (!row.note.empty()) entry["note"] = row.note;
    }
    std::cout << list.dump(2) << '\n';
  }
  return failed_ ? 1 : 0;
}

}  // namespace phasor::bench
