#include "processes/worker_process.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"

namespace phasor::test {

absl::StatusOr<std::unique_ptr<WorkerProcess>> WorkerProcess::Start(
    std::vector<std::string> flags, const std::string& default_backend,
    const std::string& program) {
  const auto by_default = [&](const std::string& flag, const std::string& value) {
    const auto sets_it = [&](const std::string& given) { return given.starts_with(flag); };
    if (std::ranges::none_of(flags, sets_it)) flags.insert(flags.end(), {flag, value});
  };
  const char* backend = std::getenv("PHASOR_BACKEND");
  by_default("--backend", backend != nullptr ? backend : default_backend);
  by_default("--listen", "127.0.0.1:0");
  by_default("--metrics-listen", "off");

  auto worker = std::make_unique<WorkerProcess>();
  PHASOR_ASSIGN_OR_RETURN(
      worker->process_,
      ChildProcess::Start(ProgramBesideThis(program), std::move(flags), worker->folder_ / "log"));
  const std::string line = worker->process_->ReadLine(absl::Minutes(1)).value_or("");
  absl::string_view rest = line;
  if (!absl::ConsumePrefix(&rest, "phasord listening on ")) {
    return absl::UnavailableError(absl::StrCat("phasord did not start: ", line, worker->Log()));
  }
  worker->address_ = std::string(rest.substr(0, rest.find(" (")));
  return worker;
}

std::string WorkerProcess::Log() const {
  std::ostringstream text;
  text << std::ifstream(folder_ / "log").rdbuf();
  return text.str();
}

}  // namespace phasor::test
