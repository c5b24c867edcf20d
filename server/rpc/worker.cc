#include "rpc/worker.h"

#include <algorithm>
#include <utility>

#include "base/status_macros.h"
#include "grpcpp/server_context.h"

namespace phasor::rpc {

absl::StatusOr<std::unique_ptr<Worker>> Worker::Create(device::Device& device,
                                                       const Options& options) {
  PHASOR_ASSIGN_OR_RETURN(Authenticator authenticator, Authenticator::Create(options));
  runtime::Limits limits = options.limits;
  limits.several_credentials = authenticator.knows_several();
  std::unique_ptr<Worker> worker(
      new Worker{options, Log(options.log_level), std::move(authenticator)});
  PHASOR_ASSIGN_OR_RETURN(worker->runtime, runtime::Runtime::Create(device, limits));
  PHASOR_ASSIGN_OR_RETURN(worker->regions, Regions::Open(device));

  // A round takes several times its waves' memory, and others get their turn only between rounds.
  ops::Limits& lowering = worker->lowering;
  lowering.program_steps = options.program_steps;
  lowering.round_bytes = std::min(lowering.round_bytes / (device.properties().is_host ? 16 : 1),
                                  worker->runtime->limits().quota_bytes / 16);
  return worker;
}

Method& Worker::MethodFor(v1::Call::OperationCase operation, Method& otherwise) {
  if (operation == v1::Call::OPERATION_NOT_SET) return otherwise;
  return *std::ranges::find(methods, operation, &Method::operation);
}

void Worker::Report(Method& method, const absl::Status& status,
                    const grpc::ServerContextBase& context) {
  method.calls[static_cast<int>(status.code())].fetch_add(1, std::memory_order_relaxed);
  if (status.ok()) return;
  if (absl::IsInternal(status)) on_internal_error();
  const bool notable = absl::IsInternal(status) || absl::IsUnauthenticated(status) ||
                       absl::IsResourceExhausted(status) || absl::IsUnavailable(status);
  const LogLevel level =
      notable && warnings_left > 0 && warnings_left-- > 0 ? LogLevel::kWarning : LogLevel::kDebug;
  if (!log.Shows(level)) return;
  log.Write(level, "call_failed",
            {{"operation", method.name},
             {"code", absl::StatusCodeToString(status.code())},
             {"peer", context.peer()},
             {"message", std::string(status.message())}});
}

}  // namespace phasor::rpc
