#ifndef PHASOR_CLIENT_SRC_TRANSFER_H_
#define PHASOR_CLIENT_SRC_TRANSFER_H_

// Moves arrays of any size in chunks, over several connections at once. These functions block,
// and make one attempt.

#include <memory>

#include "absl/status/statusor.h"
#include "client/src/connection.h"
#include "phasor/array.h"
#include "phasor/input.h"
#include "proto/bytes.h"

namespace phasor::sdk {

// Part of an input of this process, for gRPC to send. gRPC may read it after a cancelled call has
// returned, so an owned input is shared with gRPC and a borrowed one is copied.
absl::StatusOr<wire::Bytes> PayloadOf(const Input& input, int64_t offset, int64_t size,
                                      BufferCache& buffers);

// Returns a resident array on `worker`. A failure leaves nothing there.
absl::StatusOr<Array> UploadArray(Connection& connection, const std::shared_ptr<Route>& worker,
                                  const Input& input, Watch& watch);

// Fills `destination`, which has the size of `resident`.
absl::Status DownloadArray(Connection& connection, const Array& resident, Array& destination,
                           Watch& watch);

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_TRANSFER_H_
