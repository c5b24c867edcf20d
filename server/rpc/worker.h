#ifndef PHASOR_RPC_WORKER_H_
#define PHASOR_RPC_WORKER_H_

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "ops/lower.h"
#include "rpc/authenticator.h"
#include "rpc/log.h"
#include "rpc/methods.h"
#include "rpc/options.h"
#include "rpc/regions.h"
#include "rpc/session_list.h"
#include "runtime/runtime.h"

namespace phasor::rpc {

// What all of a server's calls share. Thread-safe.
struct Worker {
  // The device must outlive the result.
  static absl::StatusOr<std::unique_ptr<Worker>> Create(device::Device& device,
                                                        const Options& options);

  // The method that runs `operation` by itself, or `otherwise` if there is none.
  Method& MethodFor(v1::Call::OperationCase operation, Method& otherwise);

  // Counts a call that has ended, and logs it if it failed.
  void Report(Method& method, const absl::Status& status, const grpc::ServerContextBase& context);

  const Options options;
  const Log log;
  const Authenticator authenticator;
  ops::Limits lowering;
  std::vector<Method> methods = ListMethods();
  SessionList sessions;
  std::unique_ptr<runtime::Runtime> runtime;
  std::unique_ptr<Regions> regions;

  std::function<void()> on_internal_error;  // Set before any call arrives.
  std::atomic<bool> draining = false;
  std::atomic<int> warnings_left = 0;  // So that callers cannot flood the log. Topped up outside.
};

// The answer to new work while the worker drains.
inline absl::Status ShuttingDown() {
  return absl::UnavailableError("the worker is shutting down; try again on another");
}

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_WORKER_H_
