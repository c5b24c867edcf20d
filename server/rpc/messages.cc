#include "rpc/messages.h"

#include <string>

#include "ops/validate.h"
#include "runtime/text.h"

namespace phasor::rpc {

absl::Status Parse(const grpc::ByteBuffer& buffer, google::protobuf::MessageLite& message) {
  const auto size = static_cast<int64_t>(buffer.Length());
  if (size > kMaxDescriptionBytes) {
    return absl::ResourceExhaustedError(
        absl::StrFormat("the request takes %s; split it into ones of at most %s",
                        runtime::FormatBytes(size), runtime::FormatBytes(kMaxDescriptionBytes)));
  }
  grpc::Slice whole;
  if (buffer.DumpToSingleSlice(&whole).ok() &&
      message.ParseFromArray(whole.begin(), static_cast<int>(whole.size()))) {
    return absl::OkStatus();
  }
  return ops::Invalid("the message is not a valid %s", std::string(message.GetTypeName()));
}

grpc::ByteBuffer Serialize(const google::protobuf::MessageLite& message) {
  const grpc::Slice slice(message.SerializeAsString());
  return {&slice, 1};
}

}  // namespace phasor::rpc
