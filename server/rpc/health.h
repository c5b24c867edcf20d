#ifndef PHASOR_RPC_HEALTH_H_
#define PHASOR_RPC_HEALTH_H_

#include <condition_variable>
#include <mutex>
#include <string>

#include "absl/status/status.h"
#include "grpc/health/v1/health.grpc.pb.h"

namespace phasor::rpc {

// gRPC's standard health service, for one server. The library's own starts threads that compete
// with ours for every socket, which slows small calls. Thread-safe.
class Health final : public grpc::health::v1::Health::Service {
 public:
  using Request = grpc::health::v1::HealthCheckRequest;
  using Response = grpc::health::v1::HealthCheckResponse;

  // For good.
  void StopServing();

  grpc::Status Check(grpc::ServerContext* context, const Request* request,
                     Response* response) override;
  grpc::Status Watch(grpc::ServerContext* context, const Request* request,
                     grpc::ServerWriter<Response>* writer) override;

 private:
  Response::ServingStatus StatusOf(const Request& request) const;  // With the lock.

  std::mutex mutex_;
  std::condition_variable changed_;
  bool serving_ = true;
  int watchers_ = 0;
};

// Asks the health service at `address`, in plaintext, and waits a few seconds for its answer.
// UNAVAILABLE unless it is serving.
absl::Status ProbeHealth(const std::string& address);

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_HEALTH_H_
