#ifndef PHASOR_RPC_SERVICE_H_
#define PHASOR_RPC_SERVICE_H_

#include <memory>
#include <optional>
#include <vector>

#include "grpcpp/completion_queue.h"
#include "phasor/v1/compute.grpc.pb.h"
#include "rpc/pollers.h"
#include "rpc/session.h"
#include "rpc/worker.h"

namespace phasor::rpc {

// phasor.v1.Compute on a completion queue, with every message left as bytes for our own codec, and
// the threads that serve it.
class Service final : public v1::Compute::Service {
 public:
  // Adds itself to `builder`.
  Service(Worker& worker, grpc::ServerBuilder& builder);

  // Begins to take calls, once the server has started.
  void Start();

  // Waits for the sessions and the threads to end, once the server has shut down or has failed to
  // start. Must be called before the server is destroyed.
  void Stop();

  // For a Session: makes the one for the next call, and asks gRPC for a call.
  void AwaitCall(Method& method);
  void RequestCall(const Session::Origin& origin, grpc::ServerContext& context,
                   grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>& stream,
                   grpc::ByteBuffer& request, void* tag);

 private:
  using Factory = std::shared_ptr<Session> (*)(const Session::Origin&);

  Worker& worker_;
  std::vector<Factory> factories_;  // By method.
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::optional<Pollers> pollers_;
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_SERVICE_H_
