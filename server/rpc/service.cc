#include "rpc/service.h"

#include <algorithm>
#include <map>
#include <string>
#include <thread>

#include "grpcpp/server_builder.h"
#include "rpc/sessions.h"

namespace phasor::rpc {

Service::Service(Worker& worker, grpc::ServerBuilder& builder) : worker_(worker) {
  const std::map<std::string, Factory> special = {
      {"Multislice", NewMultisliceSession},
      {"Exchange", NewExchangeSession},
      {"Upload", NewUploadSession},
      {"Download", NewDownloadSession},
      {"Renew", NewRenewSession},
      {"Release", NewReleaseSession},
      {"CreateRegion", NewCreateRegionSession},
      {"GetInfo", NewGetInfoSession},
  };
  for (const Method& method : worker.methods) {
    MarkMethodRaw(method.index);
    const auto found = special.find(method.name);
    factories_.push_back(found == special.end() ? NewOperationSession : found->second);
  }
  builder.RegisterService(this);
  queue_ = builder.AddCompletionQueue();
}

void Service::Stop() {
  // A session may start an operation until it is gone, and none may start on a closed queue.
  worker_.sessions.AwaitEmpty();
  queue_->Shutdown();
  // Destroying the pollers drains the queue, which gRPC requires even if they never started.
  if (!pollers_) pollers_.emplace(*queue_, 0, runtime::Clock::duration::zero());
  pollers_.reset();
}

void Service::Start() {
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  const int threads =
      worker_.options.threads > 0 ? worker_.options.threads : std::clamp(cores / 2, 4, 16);
  for (int i = 0; i < threads; ++i) {
    for (Method& method : worker_.methods) AwaitCall(method);
  }
  pollers_.emplace(*queue_, threads, runtime::ToDuration(worker_.options.spin_seconds));
}

void Service::AwaitCall(Method& method) {
  factories_[method.index]({*this, worker_, method})->Listen();
}

void Service::RequestCall(const Session::Origin& origin, grpc::ServerContext& context,
                          grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>& stream,
                          grpc::ByteBuffer& request, void* tag) {
  // These two differ only in whether a request comes with the call, so they serve all four kinds.
  const int index = origin.method.index;
  if (origin.method.streams_requests) {
    RequestAsyncBidiStreaming(index, &context, &stream, queue_.get(), queue_.get(), tag);
  } else {
    RequestAsyncUnary(index, &context, &request, &stream, queue_.get(), queue_.get(), tag);
  }
}

}  // namespace phasor::rpc
