#ifndef PHASOR_RPC_LOG_H_
#define PHASOR_RPC_LOG_H_

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "rpc/options.h"

namespace spdlog {
class logger;
}

namespace phasor::rpc {

// Writes one line of `key=value` pairs to standard error for each event. Values are quoted,
// escaped and cut short, so no caller's text can forge a line. Thread-safe.
class Log {
 public:
  using Fields = std::initializer_list<std::pair<std::string_view, std::string>>;

  explicit Log(LogLevel least);

  bool Shows(LogLevel level) const { return level >= least_; }
  void Write(LogLevel level, std::string_view event, Fields fields = {}) const;

 private:
  LogLevel least_;
  std::shared_ptr<spdlog::logger> logger_;
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_LOG_H_
