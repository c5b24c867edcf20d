#ifndef PHASOR_RPC_CALL_H_
#define PHASOR_RPC_CALL_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "phasor/v1/call.pb.h"
#include "proto/codec.h"
#include "rpc/worker.h"
#include "runtime/task.h"

namespace phasor::rpc {

// The task of one v1::Call, whichever RPC brought it.
class Call : public runtime::Task {
 public:
  // Validates and lowers a request that has one payload for each input, and takes those. If
  // `may_stream`, the task is streamed unless its reply is to be plain numbers. The caller is left
  // to set the listener and the deadline.
  static absl::StatusOr<std::shared_ptr<Call>> Prepare(Worker& worker, runtime::Account& account,
                                                       const v1::Call& request,
                                                       absl::Span<wire::Bytes> payloads,
                                                       bool may_stream = false);

  // Adds each output's name, dtype and shape.
  void Describe(v1::Result& result) const;

  // Once the task is done: fills `result`, gives handles to the outputs that stay, and appends a
  // payload for each output, but for the bytes of a streamed one. Or returns the call's error,
  // after which `result` is meaningless and `payloads` unchanged.
  absl::Status Answer(Worker& worker, v1::Result& result, wire::Payloads& payloads);

  // For the session that owns the call.
  uint64_t id = 0;
  Method* method = nullptr;
  int64_t request_bytes = 0;

 private:
  absl::StatusOr<plan::ArraySpec> ReadInput(Worker& worker, const v1::Array& array, int index);
  absl::Status PlaceOutputs(Worker& worker, const v1::Delivery& delivery);
  absl::Status PlaceShared(Worker& worker, const v1::SharedRange& range, int index);
  absl::Status KeepOutputs(Worker& worker, v1::Result& result);
  wire::Bytes WriteContent(int index, v1::Array& array);

  absl::InlinedVector<wire::Bytes, 1> payloads_;  // What the task's inputs view.
  std::vector<v1::SharedRange> shared_outputs_;   // By output, as far as any is shared.
  bool as_numbers_ = false;
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_CALL_H_
