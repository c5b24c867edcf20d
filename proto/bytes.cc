#include "proto/bytes.h"

#include <algorithm>
#include <utility>

namespace phasor::wire {

Bytes Bytes::Copy(const void* data, int64_t size) {
  Bytes bytes;
  if (size > 0) bytes.Append(grpc::Slice(data, size));
  return bytes;
}

Bytes Bytes::Share(const void* data, int64_t size, std::shared_ptr<const void> owner) {
  using Owner = std::shared_ptr<const void>;
  Bytes bytes;
  if (size == 0) return bytes;
  const auto drop = [](void* held) { delete static_cast<Owner*>(held); };
  bytes.Append(grpc::Slice(const_cast<void*>(data), size, drop, new Owner(std::move(owner))));
  return bytes;
}

void Bytes::Append(grpc::Slice slice) {
  size_ += static_cast<int64_t>(slice.size());
  slices_.push_back(std::move(slice));
}

void Bytes::CopyTo(void* destination) const {
  auto* next = static_cast<uint8_t*>(destination);
  for (const grpc::Slice& slice : slices_) next = std::copy(slice.begin(), slice.end(), next);
}

}  // namespace phasor::wire
