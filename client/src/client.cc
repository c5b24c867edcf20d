#include "phasor/client.h"

#include <cstdlib>

#include "base/status_macros.h"
#include "client/src/array_access.h"
#include "client/src/engine.h"
#include "client/src/process.h"
#include "client/src/region.h"
#include "client/src/reply.h"
#include "client/src/rpc.h"
#include "client/src/transfer.h"

namespace phasor {
namespace {

// glibc would hand the buffers of each message back to the kernel, and fault them in again for the
// next. Freeing one large block makes it keep twice that much, unless the program has set its own
// thresholds: see mallopt(3).
void KeepFreedBuffers() {
  void* volatile block = std::malloc(16 << 20);
  std::free(block);
}

}  // namespace

absl::StatusOr<Client> Connect(std::string_view address, const ClientOptions& options) {
  PHASOR_ASSIGN_OR_RETURN(sdk::Dialer dialer, sdk::Dialer::Create(address, options));
  KeepFreedBuffers();
  auto engine = sdk::MakeProcessOwned<sdk::Engine>(std::move(dialer), options.retry_for);
  PHASOR_RETURN_IF_ERROR(engine->connection().Open(options.connect_timeout));
  return Client(std::move(engine));
}

absl::StatusOr<Result> Client::Run(const Operation& operation, Inputs inputs,
                                   CallOptions options) const {
  return engine_->Run(options, [&](sdk::Job& job) {
    return job.Describe(engine_->connection(), operation, std::move(inputs), options);
  });
}

absl::StatusOr<Result> Client::Run(const Program& program, const Values& outputs, Inputs inputs,
                                   CallOptions options) const {
  return engine_->Run(options, [&](sdk::Job& job) {
    return job.Describe(engine_->connection(), program, outputs, std::move(inputs), options);
  });
}

Call Client::Start(const Operation& operation, Inputs inputs, CallOptions options) const {
  const auto describe = [&](sdk::Job& job) {
    return job.Describe(engine_->connection(), operation, std::move(inputs), options);
  };
  return {engine_, engine_->Start(options, describe)};
}

Call Client::Start(const Program& program, const Values& outputs, Inputs inputs,
                   CallOptions options) const {
  const auto describe = [&](sdk::Job& job) {
    return job.Describe(engine_->connection(), program, outputs, std::move(inputs), options);
  };
  return {engine_, engine_->Start(options, describe)};
}

absl::StatusOr<Array> Client::Upload(const Input& input, const CallOptions& options) const {
  if (input.array().resident()) return input.array();
  PHASOR_RETURN_IF_ERROR(sdk::CheckContents(input.array().view()));
  sdk::Connection& connection = engine_->connection();
  sdk::Watch watch(options);
  return connection.Retry<Array>(watch, [&]() -> absl::StatusOr<Array> {
    connection.SettleReleases(0);
    PHASOR_ASSIGN_OR_RETURN(const std::shared_ptr<sdk::Route> home, connection.Home(watch));
    return sdk::UploadArray(connection, home, input, watch);
  });
}

absl::StatusOr<Array> Client::Download(const Array& array, const CallOptions& options) const {
  if (!array.resident()) {
    return absl::InvalidArgumentError("the array is not on a worker; read it as it is");
  }
  sdk::Connection& connection = engine_->connection();
  const Destination* buffer =
      !options.into.empty() && options.into[0].buffer ? options.into.data() : nullptr;
  PHASOR_ASSIGN_OR_RETURN(Array copy, sdk::PlaceFor(array.view(), buffer, connection.buffers()));
  sdk::Watch watch(options);
  return connection.Retry<Array>(watch, [&]() -> absl::StatusOr<Array> {
    PHASOR_RETURN_IF_ERROR(sdk::DownloadArray(connection, array, copy, watch));
    return copy;
  });
}

absl::StatusOr<Array> Client::AllocateShared(DType dtype, Shape shape,
                                             const CallOptions& options) const {
  PHASOR_ASSIGN_OR_RETURN(const ArrayView layout, sdk::LayoutFor(dtype, std::move(shape)));
  sdk::Connection& connection = engine_->connection();
  sdk::Watch watch(options);
  return connection.Retry<Array>(watch, [&]() -> absl::StatusOr<Array> {
    connection.SettleReleases(0);
    PHASOR_ASSIGN_OR_RETURN(std::shared_ptr<sdk::Route> home, connection.Home(watch));
    PHASOR_ASSIGN_OR_RETURN(std::shared_ptr<sdk::Region> region,
                            sdk::Region::Create(std::move(home), layout.size_bytes, watch));
    return sdk::ArrayAccess::MakeShared(layout, std::move(region));
  });
}

absl::StatusOr<Info> Client::GetInfo(const CallOptions& options) const {
  sdk::Connection& connection = engine_->connection();
  sdk::Watch watch(options);
  return connection.Retry<Info>(watch, [&]() -> absl::StatusOr<Info> {
    connection.SettleReleases(0);
    v1::Info info;
    PHASOR_RETURN_IF_ERROR(
        sdk::UnaryRpc(*connection.any(), 0, watch).Call("GetInfo", v1::GetInfoRequest(), info));
    return Info{.version = info.version(),
                .backend = info.backend(),
                .device = info.device(),
                .worker_id = info.worker_id(),
                .memory_budget_bytes = info.memory_budget_bytes(),
                .memory_used_bytes = info.memory_used_bytes(),
                .resident_bytes = info.resident_bytes(),
                .max_message_bytes = info.max_message_bytes(),
                .lease = absl::Seconds(info.lease_seconds()),
                .streams = info.streams()};
  });
}

}  // namespace phasor
