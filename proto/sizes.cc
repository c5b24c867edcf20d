#include "proto/sizes.h"

#include <array>

#include "absl/strings/str_cat.h"

namespace phasor::wire {

int64_t ElementSize(v1::DType dtype) {
  constexpr std::array<int, v1::DType_ARRAYSIZE> kSizes = {0, 1, 1, 4, 8, 4, 8, 8, 16};
  return v1::DType_IsValid(dtype) ? kSizes[dtype] : 0;
}

absl::StatusOr<int64_t> ByteSize(v1::DType dtype, absl::Span<const int64_t> shape) {
  int64_t bytes = ElementSize(dtype);
  if (bytes == 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("dtype is ", static_cast<int>(dtype), "; use one of BOOL to COMPLEX128"));
  }
  bool empty = false;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t extent = shape[axis];
    if (extent < 0) {
      return absl::InvalidArgumentError(
          absl::StrCat("shape[", axis, "] is ", extent, "; an extent cannot be negative"));
    }
    if (extent > kMaxArrayBytes / bytes) {
      return absl::InvalidArgumentError(absl::StrCat(
          "shape[", axis, "] is ", extent, ", which makes the array too large: over 2^48 bytes"));
    }
    empty |= extent == 0;
    if (extent > 0) bytes *= extent;
  }
  return empty ? 0 : bytes;
}

}  // namespace phasor::wire
