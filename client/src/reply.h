#ifndef PHASOR_CLIENT_SRC_REPLY_H_
#define PHASOR_CLIENT_SRC_REPLY_H_

// Turns what a worker answered into the Result that the caller asked for.

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "client/src/connection.h"
#include "client/src/job.h"
#include "grpcpp/client_context.h"
#include "phasor/call.h"
#include "proto/bytes.h"

namespace phasor::sdk {

// Borrows an answer.
struct Reply {
  const v1::Result& result;
  absl::Span<const wire::Bytes> payloads;
  const grpc::ClientContext& context;  // Says which worker it came from.
  absl::Span<const Array> streamed{};  // Outputs that arrived in chunks before it.
};

Timing TimingOf(const v1::Timing& timing);

// Where an output belongs in this process: in `buffer` unless that is null, else in new memory.
absl::StatusOr<Array> PlaceFor(ArrayView layout, const Destination* buffer, BufferCache& buffers);

// Does not block. Outputs that were too large for the reply are still resident afterwards.
absl::StatusOr<Result> Receive(Connection& connection, const Job& job, const Reply& reply);

// Whether Receive has left such outputs.
bool NeedsFetch(const Job& job, const Result& result);

// Downloads them. Blocks.
absl::StatusOr<Result> Fetch(Connection& connection, const Job& job, const Result& result,
                             Watch& watch);

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_REPLY_H_
