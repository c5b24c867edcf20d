#include "rpc/health.h"

#include <chrono>

#include "absl/strings/str_format.h"
#include "grpcpp/create_channel.h"
#include "phasor/v1/compute.grpc.pb.h"

namespace phasor::rpc {

void Health::StopServing() {
  const std::lock_guard lock(mutex_);
  serving_ = false;
  changed_.notify_all();
}

Health::Response::ServingStatus Health::StatusOf(const Request& request) const {
  if (!request.service().empty() && request.service() != v1::Compute::service_full_name()) {
    return Response::SERVICE_UNKNOWN;
  }
  return serving_ ? Response::SERVING : Response::NOT_SERVING;
}

grpc::Status Health::Check(grpc::ServerContext* /*context*/, const Request* request,
                           Response* response) {
  const std::lock_guard lock(mutex_);
  response->set_status(StatusOf(*request));
  if (response->status() != Response::SERVICE_UNKNOWN) return grpc::Status::OK;
  return {grpc::NOT_FOUND, "there is no such service"};
}

grpc::Status Health::Watch(grpc::ServerContext* context, const Request* request,
                           grpc::ServerWriter<Response>* writer) {
  // Each takes a thread, and must leave some for Check. The protocol has a client that hears
  // UNIMPLEMENTED go on without watching.
  constexpr int kMostWatchers = 32;
  constexpr std::chrono::milliseconds kCancelInterval(100);
  std::unique_lock lock(mutex_);
  if (watchers_ == kMostWatchers) return {grpc::UNIMPLEMENTED, "too many are watching; use Check"};
  ++watchers_;
  for (Response response; !context->IsCancelled();) {
    if (response.status() == StatusOf(*request)) {
      changed_.wait_for(lock, kCancelInterval);
      continue;
    }
    response.set_status(StatusOf(*request));
    lock.unlock();
    writer->Write(response);
    lock.lock();
  }
  --watchers_;
  return grpc::Status::CANCELLED;
}

absl::Status ProbeHealth(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const auto stub = grpc::health::v1::Health::NewStub(
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments));
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(5));
  Health::Response response;
  const grpc::Status status = stub->Check(&context, {}, &response);
  if (status.ok() && response.status() == Health::Response::SERVING) return absl::OkStatus();
  return absl::UnavailableError(absl::StrFormat("the worker at %s is not serving%s", address,
                                                status.ok() ? "" : ": " + status.error_message()));
}

}  // namespace phasor::rpc
