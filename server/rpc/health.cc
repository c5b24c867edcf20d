#include "rpc/health.h"

#include <chrono>

#include "absl/strings/str_format.h"
#include "grpc/health/v1/health.pb.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/generic/generic_stub.h"
#include "grpcpp/impl/codegen/proto_utils.h"

namespace phasor::rpc {

absl::Status ProbeHealth(const std::string& address) {
  using grpc::health::v1::HealthCheckRequest;
  using grpc::health::v1::HealthCheckResponse;
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  grpc::TemplatedGenericStub<HealthCheckRequest, HealthCheckResponse> stub(
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments));
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(5));
  const auto call = stub.PrepareUnaryCall(&context, "/grpc.health.v1.Health/Check", {}, &queue);
  HealthCheckResponse response;
  grpc::Status status;
  void* tag = &status;
  call->StartCall();
  call->Finish(&response, &status, tag);
  bool ok = false;
  queue.Next(&tag, &ok);

  if (status.ok() && response.status() == HealthCheckResponse::SERVING) return absl::OkStatus();
  return absl::UnavailableError(absl::StrFormat("the worker at %s is not serving%s", address,
                                                status.ok() ? "" : ": " + status.error_message()));
}

}  // namespace phasor::rpc
