#ifndef PHASOR_PROTO_CODEC_H_
#define PHASOR_PROTO_CODEC_H_

// Reads and writes messages without copying their samples. The `data` of each array or chunk
// travels beside the generated message as a payload, and the wire holds ordinary protobuf.
//
// Payloads are listed in the message's order: one for each of a Call's inputs or a Result's
// outputs, entry after entry in an Exchange message, and exactly one for a message with a chunk.

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "grpcpp/support/byte_buffer.h"
#include "phasor/v1/compute.pb.h"
#include "proto/bytes.h"

namespace phasor::wire {

using Payloads = std::vector<Bytes>;

// Where a message type keeps its payloads.
struct Layout {
  std::array<int, 3> path;  // Field numbers down to the Array or Chunk.
  int depth;                // How many of them count.
  bool repeated;
};

constexpr Layout LayoutOf(const v1::Call*) { return {{1}, 1, true}; }
constexpr Layout LayoutOf(const v1::Result*) { return {{1}, 1, true}; }
constexpr Layout LayoutOf(const v1::ExchangeRequest*) { return {{1, 3, 1}, 3, true}; }
constexpr Layout LayoutOf(const v1::ExchangeResponse*) { return {{1, 4, 1}, 3, true}; }
constexpr Layout LayoutOf(const v1::Chunk*) { return {{}, 0, false}; }
constexpr Layout LayoutOf(const v1::UploadRequest*) { return {{5}, 1, false}; }
constexpr Layout LayoutOf(const v1::MultisliceResponse*) { return {{4}, 1, false}; }

absl::Status Decode(const grpc::ByteBuffer& buffer, Layout layout,
                    google::protobuf::MessageLite& message, Payloads& payloads, size_t max_framing);

// Replaces `message` and `payloads`, or returns INVALID_ARGUMENT if `buffer` is malformed. Each
// `data` in `message` is left empty, but an array still says has_data(); the payload of one that
// does not is meaningless. The payloads outlive `buffer`. RESOURCE_EXHAUSTED, before any parsing,
// if all but the payloads comes to more than `max_framing` bytes.
template <typename Message>
absl::Status Decode(const grpc::ByteBuffer& buffer, Message& message, Payloads& payloads,
                    size_t max_framing = SIZE_MAX) {
  return Decode(buffer, LayoutOf(&message), message, payloads, max_framing);
}

// Builds one wire message, which must stay under 2 GiB. Not thread-safe.
class Encoder {
 public:
  // Merges `message` in, as protobuf does, so Exchange entries can be added one at a time. Each
  // payload that is neither missing nor empty becomes the `data` of its array or chunk; the chunk
  // must be present. An array of no elements needs set_data("").
  template <typename Message>
  void Add(const Message& message, absl::Span<const Bytes> payloads) {
    Add(message, LayoutOf(&message), payloads);
  }

  // Bytes added so far.
  int64_t size() const { return static_cast<int64_t>(framing_.size()) + payload_size_; }

  // Returns all that was added, and starts afresh.
  grpc::ByteBuffer Finish();

 private:
  void Add(const google::protobuf::MessageLite& message, Layout layout,
           absl::Span<const Bytes> payloads);

  std::string framing_;                             // All but the payloads.
  std::vector<std::pair<size_t, Bytes>> payloads_;  // Each with its place in `framing_`.
  int64_t payload_size_ = 0;
  std::string scratch_;
};

template <typename Message>
grpc::ByteBuffer Encode(const Message& message, absl::Span<const Bytes> payloads) {
  Encoder encoder;
  encoder.Add(message, payloads);
  return encoder.Finish();
}

}  // namespace phasor::wire

#endif  // PHASOR_PROTO_CODEC_H_
