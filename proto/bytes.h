#ifndef PHASOR_PROTO_BYTES_H_
#define PHASOR_PROTO_BYTES_H_

#include <cstdint>
#include <memory>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "grpcpp/support/slice.h"

namespace phasor::wire {

// A run of bytes held as gRPC slices. Copies are cheap and share the memory, which lives until
// the last of them, gRPC's own included, is gone. That may be after a cancelled call has ended.
class Bytes {
 public:
  Bytes() = default;

  static Bytes Copy(const void* data, int64_t size);

  // Lends `data`, which must not change, and holds `owner` meanwhile. Any thread may drop `owner`,
  // perhaps inside gRPC, so its destructor must neither block nor call gRPC.
  static Bytes Share(const void* data, int64_t size, std::shared_ptr<const void> owner);

  void Append(grpc::Slice slice);

  // Writes size() bytes.
  void CopyTo(void* destination) const;

  int64_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  absl::Span<const grpc::Slice> slices() const { return slices_; }

 private:
  absl::InlinedVector<grpc::Slice, 2> slices_;
  int64_t size_ = 0;
};

}  // namespace phasor::wire

#endif  // PHASOR_PROTO_BYTES_H_
