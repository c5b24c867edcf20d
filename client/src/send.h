#ifndef PHASOR_CLIENT_SRC_SEND_H_
#define PHASOR_CLIENT_SRC_SEND_H_

// The ways to send a job by itself and wait for its answer. Each blocks, makes one attempt, and
// returns what Receive does.

#include "absl/status/statusor.h"
#include "client/src/connection.h"
#include "client/src/job.h"
#include "client/src/watch.h"
#include "phasor/call.h"

namespace phasor::sdk {

// Through the operation's own RPC.
absl::StatusOr<Result> SendUnary(Connection& connection, Route& route, const Job& job,
                                 Watch& watch);

// Gathers a Multislice's chunks, and reports its progress.
absl::StatusOr<Result> SendStreamed(Connection& connection, Route& route, const Job& job,
                                    Watch& watch);

// For a job on shared memory: through Exchange, where even a cancelled call is answered once the
// worker is done with it. Retires the destinations if contact is lost first.
absl::StatusOr<Result> SendShared(Connection& connection, Route& route, const Job& job,
                                  Watch& watch);

// Uploads the job's oversized inputs, sends it in the way that fits, and fetches its outputs.
absl::StatusOr<Result> Attempt(Connection& connection, Job& job, Watch& watch);

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_SEND_H_
