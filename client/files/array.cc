#include "client/files/array.h"

#include <algorithm>
#include <bit>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"

namespace phasor::files {

static_assert(std::endian::native == std::endian::little);

absl::Status Bytes::Resize(size_t size) {
  std::byte* const old = data_.release();
  auto* const moved = static_cast<std::byte*>(std::realloc(old, std::max<size_t>(size, 1)));
  data_.reset(moved != nullptr ? moved : old);
  if (moved == nullptr) {
    return absl::ResourceExhaustedError(absl::StrFormat("no memory for %d bytes", size));
  }
  size_ = size;
  return absl::OkStatus();
}

absl::StatusOr<int64_t> ByteCount(absl::Span<const int64_t> shape, int element_size) {
  // Like NumPy, this holds an empty array's other extents to the same limit.
  int64_t bytes = element_size;
  for (const int64_t extent : shape) {
    if (extent < 0 || __builtin_mul_overflow(bytes, std::max<int64_t>(extent, 1), &bytes)) {
      return absl::InvalidArgumentError(
          absl::StrFormat("no array can have the shape (%s)", absl::StrJoin(shape, ", ")));
    }
  }
  return std::ranges::count(shape, 0) > 0 ? 0 : bytes;
}

absl::Status Validate(const ArrayView& array) {
  if (array.dtype < v1::BOOL || array.dtype > v1::COMPLEX128) {
    return absl::InvalidArgumentError(absl::StrFormat("dtype %d is unknown", array.dtype));
  }
  PHASOR_ASSIGN_OR_RETURN(const int64_t bytes, ByteCount(array.shape, ElementSize(array.dtype)));
  if (bytes != array.bytes.size()) {
    return absl::InvalidArgumentError(
        absl::StrFormat("shape (%s) needs %d bytes, but the array has %d",
                        absl::StrJoin(array.shape, ", "), bytes, array.bytes.size()));
  }
  return absl::OkStatus();
}

}  // namespace phasor::files
