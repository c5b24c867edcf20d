#ifndef PHASOR_PROTO_SIZES_H_
#define PHASOR_PROTO_SIZES_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "phasor/v1/array.pb.h"

namespace phasor::wire {

// Small enough that sums of thousands of sizes fit in an int64_t.
inline constexpr int64_t kMaxArrayBytes = int64_t{1} << 48;

// Bytes in one element, or 0 if `dtype` is unspecified or unknown.
int64_t ElementSize(v1::DType dtype);

// Bytes in a dense array. INVALID_ARGUMENT for an unknown dtype, a negative extent, or extents
// that, leaving zeros aside, come to more than kMaxArrayBytes.
absl::StatusOr<int64_t> ByteSize(v1::DType dtype, absl::Span<const int64_t> shape);

// Whether [offset, offset + size) lies within [0, total). Safe for any values.
constexpr bool RangeFits(int64_t offset, int64_t size, int64_t total) {
  return offset >= 0 && size >= 0 && offset <= total && size <= total - offset;
}

}  // namespace phasor::wire

#endif  // PHASOR_PROTO_SIZES_H_
