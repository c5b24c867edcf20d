#include "bench/kernels/command.h"

#include <fstream>
#include <map>
#include <regex>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "backends/open_device.h"
#include "base/status_macros.h"
#include "bench/kernels/case.h"
#include "bench/kernels/timing.h"

namespace phasor::bench {
namespace {

struct Peer {
  std::string name;
  double ms;
};

// Each row lists its fastest route first.
std::map<std::string, Peer> ReadPeers(const std::string& path) {
  const std::regex row(R"((.*?) +(\w+) (\d+\.\d+)( \|.*)?)");
  std::map<std::string, Peer> peers;
  std::ifstream file(path);
  std::smatch match;
  for (std::string line; std::getline(file, line);) {
    if (std::regex_match(line, match, row)) peers[match[1]] = {match[2], std::stod(match[3])};
  }
  return peers;
}

std::string Notes(const Timing& timing) {
  const auto format = [](std::string* out, double ms) { absl::StrAppendFormat(out, "%.3f", ms); };
  return absl::StrFormat(
      "compiled in %.0f ms; workspace %.2fx the data%s%s", timing.compile_ms,
      static_cast<double>(timing.workspace_bytes) / static_cast<double>(timing.bytes),
      timing.step_ms.empty() ? "" : "; steps ", absl::StrJoin(timing.step_ms, " ", format));
}

absl::Status TimeCases(const KernelOptions& options, Report& report) {
  std::vector<Case> cases = GpuTargetCases();
  if (!options.cases.empty()) {
    PHASOR_ASSIGN_OR_RETURN(cases, ReadCases(options.cases));
  }
  PHASOR_ASSIGN_OR_RETURN(const auto device, backends::OpenDevice(options.backend));
  PHASOR_ASSIGN_OR_RETURN(const double bytes_per_ms, MeasureBandwidth(*device));
  const std::map<std::string, Peer> peers = ReadPeers(options.peers);
  const std::regex filter(options.filter);
  for (const Case& timed : cases) {
    if (!std::regex_search(timed.name, filter)) continue;
    const absl::StatusOr<Timing> timing = TimeCase(*device, timed, options.steps);
    if (!timing.ok()) {
      report.Fail(timed.name, timing.status());
      continue;
    }
    Row row = {.name = timed.name,
               .value = timing->ms,
               .target = timed.target,
               .limit = static_cast<double>(timing->bytes) / bytes_per_ms,
               .note = Notes(*timing)};
    if (const auto peer = peers.find(timed.name.substr(0, timed.name.find(" [")));
        peer != peers.end()) {
      row.peer = peer->second.name;
      row.peer_value = peer->second.ms;
    }
    report.Add(std::move(row));
  }
  return absl::OkStatus();
}

}  // namespace

void TimeKernels(const KernelOptions& options, Report& report) try {
  if (const absl::Status status = TimeCases(options, report); !status.ok())
    report.Fail("kernels", status);
} catch (const std::regex_error& error) {
  report.Fail("--filter", absl::InvalidArgumentError(error.what()));
}

}  // namespace phasor::bench
