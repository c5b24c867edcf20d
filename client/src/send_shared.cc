#include <vector>

#include "base/status_macros.h"
#include "client/src/array_access.h"
#include "client/src/exchange_stream.h"
#include "client/src/region.h"
#include "client/src/reply.h"
#include "client/src/rpc.h"
#include "client/src/send.h"
#include "proto/trailers.h"

namespace phasor::sdk {
namespace {

// A worker stops between launches, so one that takes this long to answer a cancel is in trouble.
constexpr absl::Duration kCancelGrace = absl::Seconds(3);
constexpr uint64_t kOnlyCall = 1;

std::vector<Region*> WrittenRegions(const Job& job) {
  std::vector<Region*> regions;
  for (const Destination& destination : job.into) {
    Region* region = destination.buffer ? ArrayAccess::RegionOf(*destination.buffer) : nullptr;
    if (region != nullptr) regions.push_back(region);
  }
  return regions;
}

absl::Status CheckRegions(const Job& job) {
  for (const Region* region : WrittenRegions(job)) PHASOR_RETURN_IF_ERROR(region->CheckUsable());
  for (const Input& input : job.inputs) {
    const Region* region = ArrayAccess::RegionOf(input.array());
    if (region != nullptr) PHASOR_RETURN_IF_ERROR(region->CheckUsable());
  }
  return absl::OkStatus();
}

grpc::ByteBuffer OnlyCallOf(const Job& job, absl::Time deadline) {
  v1::ExchangeRequest request;
  v1::ExchangeRequest::Entry& entry = *request.add_calls();
  entry.set_id(kOnlyCall);
  entry.set_timeout_us(TimeoutMicroseconds(deadline));
  *entry.mutable_call() = job.call;
  return wire::Encode(request, job.payloads);
}

absl::Status WhyUnanswered(const absl::Status& stream_status, Watch& watch) {
  PHASOR_RETURN_IF_ERROR(watch.Check());
  // A deadline here is that of our patience, and not the caller's.
  if (!stream_status.ok() && !absl::IsDeadlineExceeded(stream_status)) return stream_status;
  return absl::UnavailableError("the worker did not answer");
}

}  // namespace

absl::StatusOr<Result> SendShared(Connection& connection, Route& route, const Job& job,
                                  Watch& watch) {
  PHASOR_RETURN_IF_ERROR(CheckRegions(job));
  // Until the call is written, only trouble may break the stream off, and not the caller.
  Watch patience({.timeout = kCancelGrace});
  StreamRpc rpc(route, 0, "Exchange", patience, absl::InfiniteFuture());
  if (!rpc.started()) return WhyUnanswered(rpc.Finish(), watch);
  v1::ExchangeRequest plea;
  plea.add_cancel(kOnlyCall);
  grpc::ByteBuffer message;
  const bool answered = rpc.Write(OnlyCallOf(job, watch.deadline())) &&
                        rpc.ReadPatiently(message, watch, Serialize(plea), kCancelGrace);
  v1::ExchangeResponse response;
  wire::Payloads payloads;
  if (!answered || !wire::Decode(message, response, payloads).ok() || response.answers().empty()) {
    const absl::Status status = answered ? absl::OkStatus() : rpc.Finish();
    if (answered || !rpc.context().GetServerTrailingMetadata().contains(wire::kSettledTrailer)) {
      for (Region* region : WrittenRegions(job)) region->Retire();
    }
    return WhyUnanswered(status, watch);
  }
  const v1::ExchangeResponse::Entry& answer = response.answers(0);
  if (answer.code() != 0) PHASOR_RETURN_IF_ERROR(watch.Check());
  PHASOR_RETURN_IF_ERROR(StatusOf(answer));
  return Receive(connection, job, {answer.result(), payloads, rpc.context()});
}

}  // namespace phasor::sdk
