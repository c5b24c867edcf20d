#ifndef PHASOR_RPC_ANSWERS_H_
#define PHASOR_RPC_ANSWERS_H_

#include <cstdint>
#include <list>
#include <vector>

#include "absl/status/status.h"
#include "grpcpp/support/byte_buffer.h"
#include "proto/codec.h"
#include "proto/scratch.h"
#include "rpc/call.h"
#include "rpc/messages.h"

namespace phasor::rpc {

// Encoded answers of an Exchange stream, with the budget that they hold until they have left.
struct Parcel {
  grpc::ByteBuffer message;  // An ExchangeResponse.
  std::vector<runtime::Reservation> memory;
  int calls = 0;
  int64_t request_bytes = 0;  // Of those calls.
};

using Parcels = std::list<Parcel>;

// Removes the first of `parcels`, joined to those that fit in one message with it. Requires one.
Parcel TakeMessage(Parcels& parcels);

// Packs answers into parcels, each of at most kChunkBytes unless it has only one. Not thread-safe.
class Answers {
 public:
  // Adds the answer of a call that is done, and returns its status.
  absl::Status Add(Worker& worker, Call& call);

  // Adds the answer of a call that never became a task.
  void AddRefusal(uint64_t id, const absl::Status& status);

  // All that was added. Call once.
  Parcels Finish();

 private:
  v1::ExchangeResponse::Entry& NewEntry(uint64_t id, int64_t bytes);
  void Seal();

  wire::Scratch<v1::ExchangeResponse> response_;
  wire::Payloads payloads_;
  int64_t bytes_ = 0;
  Parcel open_;
  Parcels sealed_;
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_ANSWERS_H_
