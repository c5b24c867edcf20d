#ifndef PHASOR_RPC_HEALTH_H_
#define PHASOR_RPC_HEALTH_H_

#include <string>

#include "absl/status/status.h"

namespace phasor::rpc {

// Asks the health service at `address`, in plaintext, and waits a few seconds for its answer.
// UNAVAILABLE unless it is serving.
absl::Status ProbeHealth(const std::string& address);

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_HEALTH_H_
