#include "rpc/log.h"

#include "absl/strings/escaping.h"
#include "spdlog/logger.h"
#include "spdlog/sinks/stdout_sinks.h"

namespace phasor::rpc {
namespace {

constexpr size_t kLongestLoggedValue = 400;

}  // namespace

Log::Log(LogLevel least)
    : least_(least),
      logger_(std::make_shared<spdlog::logger>("phasord",
                                               std::make_shared<spdlog::sinks::stderr_sink_mt>())) {
  logger_->set_pattern("time=%Y-%m-%dT%T.%eZ level=%l event=%v", spdlog::pattern_time_type::utc);
  logger_->set_level(spdlog::level::debug);
}

void Log::Write(LogLevel level, std::string_view event, Fields fields) const {
  if (!Shows(level)) return;
  std::string line(event);
  for (const auto& [key, value] : fields) {
    line.append(" ").append(key).append("=\"");
    line.append(absl::CHexEscape(value.substr(0, kLongestLoggedValue))).append("\"");
  }
  // Our levels are spdlog's, from its debug level on.
  const int rank = spdlog::level::debug + static_cast<int>(level);
  logger_->log(static_cast<spdlog::level::level_enum>(rank), spdlog::string_view_t(line));
}

}  // namespace phasor::rpc
