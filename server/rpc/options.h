#ifndef PHASOR_RPC_OPTIONS_H_
#define PHASOR_RPC_OPTIONS_H_

#include <cstdint>
#include <string>

#include "proto/address.h"
#include "runtime/limits.h"

namespace phasor::rpc {

enum class LogLevel : uint8_t { kDebug, kInfo, kWarning, kError, kOff };

// phasord's flags, which docs/worker.md describes. An empty file name or address means none.
struct Options {
  std::string listen = wire::kDefaultAddress;
  int socket_mode = 0600;
  std::string health_listen;
  // If empty, the usual port on loopback, or any free one if that is taken. "off" for none.
  std::string metrics_listen;

  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
  std::string token_file;
  bool insecure = false;

  runtime::Limits limits;
  int64_t message_bytes = 256 * runtime::kMiB;
  int program_steps = 4096;
  double stall_seconds = 60;
  double drain_seconds = 8;  // Within the ten that `docker stop` allows.
  double connection_seconds = 300;

  int threads = 0;  // For the network; 0 for half of the cores, from 4 to 16.
  double spin_seconds = 0.001;
  LogLevel log_level = LogLevel::kInfo;
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_OPTIONS_H_
