#ifndef PHASOR_CLIENT_SRC_JOB_H_
#define PHASOR_CLIENT_SRC_JOB_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "client/src/connection.h"
#include "phasor/call.h"
#include "phasor/input.h"
#include "phasor/operations.h"
#include "phasor/program.h"
#include "phasor/v1/call.pb.h"
#include "proto/codec.h"
#include "proto/scratch.h"

namespace phasor::sdk {

// One call, checked and ready to be sent as often as it takes.
struct Job {
  // Each fills an empty Job, without blocking or copying samples.
  absl::Status Describe(Connection& connection, const Operation& operation, Inputs arrays,
                        CallOptions& options);
  absl::Status Describe(Connection& connection, const Program& program, const Values& outputs,
                        Inputs arrays, CallOptions& options);

  // Makes the payloads, which is the one copy of a small borrowed input. Also copies an input that
  // a destination overlaps.
  absl::Status Pack(BufferCache& buffers);

  // Copies whatever Pack has left borrowed, so that the job may outlive its caller's arrays.
  absl::Status Detach(BufferCache& buffers);

  bool Keeps(size_t output) const { return output < into.size() ? into[output].keep : keep; }
  // An output's destination if that is a buffer of the caller's, or else null.
  const Destination* BufferFor(size_t output) const {
    return output < into.size() && into[output].buffer ? &into[output] : nullptr;
  }

  wire::Scratch<v1::Call, 640> scratch;
  v1::Call& call = *scratch;
  std::vector<Input> inputs;
  wire::Payloads payloads;     // One for each input; empty unless it travels in the request.
  std::vector<int> oversized;  // The inputs that are uploaded first instead.
  int64_t local_bytes = 0;     // Of all inputs in this process's own memory.
  int64_t request_bytes = 0;

  bool keep = false;
  std::vector<Destination> into;

  bool keeps_any = false;
  bool shares_memory = false;
  std::shared_ptr<Route> worker;  // Set if its arrays tie the job to one.
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_JOB_H_
