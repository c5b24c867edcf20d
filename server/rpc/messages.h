#ifndef PHASOR_RPC_MESSAGES_H_
#define PHASOR_RPC_MESSAGES_H_

#include <cstdint>

#include "absl/status/status.h"
#include "google/protobuf/message_lite.h"
#include "grpcpp/support/byte_buffer.h"
#include "runtime/limits.h"

namespace phasor::rpc {

// The most that a request may hold beside its samples. Parsed, it can take a hundred times as much.
inline constexpr int64_t kMaxDescriptionBytes = 4 * runtime::kMiB;

// For messages that hold no samples. INVALID_ARGUMENT if `buffer` is malformed, and
// RESOURCE_EXHAUSTED past kMaxDescriptionBytes.
absl::Status Parse(const grpc::ByteBuffer& buffer, google::protobuf::MessageLite& message);
grpc::ByteBuffer Serialize(const google::protobuf::MessageLite& message);

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_MESSAGES_H_
