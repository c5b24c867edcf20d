#ifndef PHASOR_RPC_METRICS_H_
#define PHASOR_RPC_METRICS_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "rpc/worker.h"

namespace prometheus {
class Collectable;
class Exposer;
}  // namespace prometheus

namespace phasor::rpc {

// Serves a worker's counts to Prometheus at /metrics. They are gathered only when asked for, so
// calls pay nothing for this.
class Metrics {
 public:
  // Listens where the worker's options say. The worker must outlive the result.
  static absl::StatusOr<std::unique_ptr<Metrics>> Start(const Worker& worker);
  ~Metrics();

  // With the real port, or "off".
  const std::string& address() const { return address_; }

 private:
  Metrics() = default;

  std::string address_ = "off";
  std::shared_ptr<prometheus::Collectable> collector_;
  std::unique_ptr<prometheus::Exposer> exposer_;
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_METRICS_H_
