#include <vector>

#include "base/status_macros.h"
#include "client/src/array_access.h"
#include "client/src/reply.h"
#include "client/src/rpc.h"
#include "client/src/send.h"
#include "proto/sizes.h"

namespace phasor::sdk {
namespace {

// The outputs of a Multislice, as their chunks arrive.
class Assembly {
 public:
  absl::Status Begin(const v1::Result& announced, const Job& job, BufferCache& buffers) {
    for (const v1::Array& output : announced.outputs()) {
      const size_t index = arrays_.size();
      Array& array = arrays_.emplace_back();
      if (job.Keeps(index)) continue;
      PHASOR_ASSIGN_OR_RETURN(ArrayView layout, LayoutFor(output));
      PHASOR_ASSIGN_OR_RETURN(array, PlaceFor(std::move(layout), job.BufferFor(index), buffers));
      missing_bytes_ += array.size_bytes();
    }
    return absl::OkStatus();
  }

  absl::Status Add(int output, int64_t offset, const wire::Bytes& bytes) {
    if (output < 0 || output >= std::ssize(arrays_) ||
        !wire::RangeFits(offset, bytes.size(), arrays_[output].size_bytes())) {
      return absl::InternalError("the worker sent a chunk that lies outside the outputs");
    }
    bytes.CopyTo(static_cast<char*>(arrays_[output].mutable_data()) + offset);
    missing_bytes_ -= bytes.size();
    return absl::OkStatus();
  }

  bool complete() const { return missing_bytes_ == 0; }
  const std::vector<Array>& arrays() const { return arrays_; }

 private:
  std::vector<Array> arrays_;  // Empty arrays stand for the outputs that stay on the worker.
  int64_t missing_bytes_ = 0;
};

}  // namespace

absl::StatusOr<Result> SendStreamed(Connection& connection, Route& route, const Job& job,
                                    Watch& watch) {
  StreamRpc rpc(route, kCallLanes, "Multislice", watch, watch.deadline());
  rpc.WriteLast(wire::Encode(job.call, job.payloads));
  Assembly assembly;
  v1::MultisliceResponse response;
  wire::Payloads payloads;
  double progress = 0;
  for (grpc::ByteBuffer message; rpc.Read(message);) {
    PHASOR_RETURN_IF_ERROR(wire::Decode(message, response, payloads));
    if (assembly.arrays().empty()) {
      PHASOR_RETURN_IF_ERROR(assembly.Begin(response.result(), job, connection.buffers()));
    }
    if (response.has_chunk()) {
      PHASOR_RETURN_IF_ERROR(
          assembly.Add(response.output(), response.chunk().offset(), payloads[0]));
    }
    if (response.progress() > progress) watch.ReportProgress(progress = response.progress());
  }
  PHASOR_RETURN_IF_ERROR(rpc.Finish());
  if (!assembly.complete() || response.result().outputs_size() != std::ssize(assembly.arrays())) {
    PHASOR_RETURN_IF_ERROR(watch.Check());
    return absl::InternalError("the worker ended a multislice stream early");
  }
  return Receive(connection, job, {response.result(), {}, rpc.context(), assembly.arrays()});
}

}  // namespace phasor::sdk
