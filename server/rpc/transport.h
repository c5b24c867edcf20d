#ifndef PHASOR_RPC_TRANSPORT_H_
#define PHASOR_RPC_TRANSPORT_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "rpc/health.h"
#include "rpc/listen.h"
#include "rpc/options.h"
#include "rpc/worker.h"

namespace phasor::rpc {

class Service;

// A worker's gRPC servers: the one for its callers, and the one for health probes if it has one.
class Transport {
 public:
  // Serves `worker`, which must outlive the result, on threads of its own.
  static absl::StatusOr<std::unique_ptr<Transport>> Start(Worker& worker);

  // Gives open calls a moment to end, cancels the rest, and waits until all have gone. Their
  // tasks must be on their way out.
  ~Transport();

  // With the real port.
  const std::string& address() const { return main_.address; }

  // Makes health checks fail from now on. Thread-safe.
  void StopBeingHealthy();

 private:
  Transport() = default;

  // The order matters: gRPC needs the services until their servers have gone.
  std::unique_ptr<Service> service_;
  Health main_health_;
  Health probed_health_;
  Listening main_;
  Listening health_;
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_TRANSPORT_H_
