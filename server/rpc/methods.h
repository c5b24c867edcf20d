#ifndef PHASOR_RPC_METHODS_H_
#define PHASOR_RPC_METHODS_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "phasor/v1/call.pb.h"

namespace phasor::rpc {

// An RPC of phasor.v1.Compute, and how its calls have ended.
struct Method {
  static constexpr int kStatusCodes = static_cast<int>(absl::StatusCode::kUnauthenticated) + 1;

  int index = 0;  // In the service.
  std::string name;
  bool streams_requests = false;
  // The one that its request narrows a Call to, if it does.
  v1::Call::OperationCase operation = v1::Call::OPERATION_NOT_SET;
  std::array<std::atomic<int64_t>, kStatusCodes> calls = {};  // By status code.
};

// Every method, in the service's order.
std::vector<Method> ListMethods();

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_METHODS_H_
