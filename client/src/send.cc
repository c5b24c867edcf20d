#include "client/src/send.h"

#include <vector>

#include "absl/cleanup/cleanup.h"
#include "base/status_macros.h"
#include "client/src/reply.h"
#include "client/src/rpc.h"
#include "client/src/transfer.h"

namespace phasor::sdk {
namespace {

// An operation's RPC is named after its message.
std::string MethodFor(const v1::Call& call) {
  if (call.has_program()) return "Run";
  return std::string(
      v1::Call::descriptor()->FindFieldByNumber(call.operation_case())->message_type()->name());
}

absl::StatusOr<std::shared_ptr<Route>> RouteFor(Connection& connection, const Job& job,
                                                Watch& watch) {
  if (job.worker != nullptr) return job.worker;
  if (job.keeps_any) return connection.Home(watch);
  if (!job.oversized.empty()) return connection.Pick(watch);
  return connection.any();
}

absl::StatusOr<Result> UploadAndSend(Connection& connection, Job& job, Watch& watch) {
  PHASOR_ASSIGN_OR_RETURN(const std::shared_ptr<Route> route, RouteFor(connection, job, watch));
  std::vector<Array> uploads;
  for (const int i : job.oversized) {
    PHASOR_ASSIGN_OR_RETURN(uploads.emplace_back(),
                            UploadArray(connection, route, job.inputs[i], watch));
    job.call.mutable_inputs(i)->set_handle(uploads.back().handle());
  }
  if (job.shares_memory) return SendShared(connection, *route, job, watch);
  if (job.call.has_multislice()) return SendStreamed(connection, *route, job, watch);
  return SendUnary(connection, *route, job, watch);
}

}  // namespace

absl::StatusOr<Result> SendUnary(Connection& connection, Route& route, const Job& job,
                                 Watch& watch) {
  // Few callers share one warm connection, and many spread out.
  constexpr int kCallsPerLane = 2;
  const int lane = connection.unary_calls()++ / kCallsPerLane % kCallLanes;
  const absl::Cleanup leave = [&] { --connection.unary_calls(); };

  UnaryRpc rpc(route, lane, watch);
  PHASOR_ASSIGN_OR_RETURN(const grpc::ByteBuffer message,
                          rpc.Call(MethodFor(job.call), wire::Encode(job.call, job.payloads)));
  v1::Result result;
  wire::Payloads payloads;
  PHASOR_RETURN_IF_ERROR(wire::Decode(message, result, payloads));
  return Receive(connection, job, {result, payloads, rpc.context()});
}

absl::StatusOr<Result> Attempt(Connection& connection, Job& job, Watch& watch) {
  constexpr int64_t kNegligibleBytes = 1 << 20;
  connection.SettleReleases(kNegligibleBytes);
  absl::StatusOr<Result> result = UploadAndSend(connection, job, watch);
  if (!result.ok() || !NeedsFetch(job, *result)) return result;
  return Fetch(connection, job, *result, watch);
}

}  // namespace phasor::sdk
