#include "rpc/transport.h"

#include <chrono>
#include <utility>

#include "base/status_macros.h"
#include "grpc/grpc.h"
#include "grpcpp/resource_quota.h"
#include "rpc/reflection.h"
#include "rpc/service.h"
#include "rpc/tls.h"

namespace phasor::rpc {
namespace {

constexpr std::chrono::milliseconds kTimeForLastReplies(300);

void Configure(const Worker& worker, grpc::ServerBuilder& builder) {
  const Options& options = worker.options;
  builder.SetMaxReceiveMessageSize(static_cast<int>(options.message_bytes));
  // A few compressed bytes can stand for a great many.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);

  // Bounds what gRPC holds of requests that we have not seen yet. Queued ones count too, and
  // gRPC begins to hold callers back well before the end of its quota.
  const int64_t buffers = 2 * worker.runtime->limits().queued_bytes + 4 * options.message_bytes;
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(buffers).SetMaxThreads(64));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, options.limits.open_rpcs + 1);

  // Notices a vanished caller within half a minute, and lets callers probe us likewise.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);

  // A caller looks its workers' name up again when it reconnects, and so finds new replicas.
  if (options.connection_seconds > 0) {
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                               static_cast<int>(1000 * options.connection_seconds));
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<Transport>> Transport::Start(Worker& worker) {
  // Never undone: gRPC's own shutdown can wait ten seconds for a poller that has nothing to do.
  grpc_init();
  const Options& options = worker.options;
  PHASOR_ASSIGN_OR_RETURN(auto credentials, TransportCredentials(options));
  std::unique_ptr<Transport> transport(new Transport);
  grpc::ServerBuilder builder;
  Configure(worker, builder);
  builder.RegisterService(&transport->main_health_);
  OfferReflection(builder, &worker.authenticator);
  transport->service_ = std::make_unique<Service>(worker, builder);
  PHASOR_ASSIGN_OR_RETURN(transport->main_, Listen(builder, "--listen", options.listen,
                                                   options.socket_mode, std::move(credentials)));
  transport->service_->Start();

  if (!options.health_listen.empty()) {
    grpc::ServerBuilder health_only;
    OfferReflection(health_only, nullptr);
    health_only.RegisterService(&transport->probed_health_);
    PHASOR_ASSIGN_OR_RETURN(transport->health_,
                            Listen(health_only, "--health-listen", options.health_listen,
                                   options.socket_mode, grpc::InsecureServerCredentials()));
  }
  return transport;
}

Transport::~Transport() {
  const auto deadline = std::chrono::system_clock::now() + kTimeForLastReplies;
  for (const Listening* listening : {&main_, &health_}) {
    if (listening->server != nullptr) listening->server->Shutdown(deadline);
  }
  if (service_ != nullptr) service_->Stop();
}

void Transport::StopBeingHealthy() {
  main_health_.StopServing();
  probed_health_.StopServing();
}

}  // namespace phasor::rpc
