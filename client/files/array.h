#ifndef PHASOR_CLIENT_FILES_ARRAY_H_
#define PHASOR_CLIENT_FILES_ARRAY_H_

#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "phasor/v1/array.pb.h"

namespace phasor::files {

// Owns memory that is aligned for any dtype and never zero-filled. Move-only.
class Bytes {
 public:
  // Keeps the contents that fit. RESOURCE_EXHAUSTED, with nothing changed, if memory runs out.
  absl::Status Resize(size_t size);

  std::byte* data() { return data_.get(); }
  const std::byte* data() const { return data_.get(); }
  size_t size() const { return data_ ? size_ : 0; }

 private:
  struct Free {
    void operator()(std::byte* data) const { std::free(data); }
  };

  std::unique_ptr<std::byte, Free> data_;
  size_t size_ = 0;
};

// Borrows an array: little-endian elements in C order, at any alignment.
struct ArrayView {
  v1::DType dtype = v1::DTYPE_UNSPECIFIED;
  absl::Span<const int64_t> shape;
  absl::Span<const std::byte> bytes;
};

// Owns an array, laid out likewise.
struct Array {
  v1::DType dtype = v1::DTYPE_UNSPECIFIED;
  std::vector<int64_t> shape;
  Bytes bytes;
};

// The bytes that elements of `element_size` take in this shape, or INVALID_ARGUMENT if an extent
// is negative or the product overflows.
absl::StatusOr<int64_t> ByteCount(absl::Span<const int64_t> shape, int element_size);

// INVALID_ARGUMENT unless the dtype is known and the bytes fill the shape exactly.
absl::Status Validate(const ArrayView& array);

// Calls `visit` with a zero of the C++ type that holds `dtype`. Requires a known dtype.
template <typename Visitor>
auto VisitDType(v1::DType dtype, Visitor visit) {
  switch (dtype) {
    case v1::INT32:
      return visit(int32_t{});
    case v1::INT64:
      return visit(int64_t{});
    case v1::FLOAT32:
      return visit(float{});
    case v1::FLOAT64:
      return visit(double{});
    case v1::COMPLEX64:
      return visit(std::complex<float>{});
    case v1::COMPLEX128:
      return visit(std::complex<double>{});
    default:
      return visit(uint8_t{});
  }
}

// The size of one element. Requires a known dtype.
inline int ElementSize(v1::DType dtype) {
  return VisitDType(dtype, [](auto zero) -> int { return sizeof(zero); });
}

// Element `index` of an array of T, at any alignment.
template <typename T>
T LoadElement(const std::byte* data, size_t index) {
  T value;
  std::memcpy(&value, data + index * sizeof(T), sizeof(T));
  return value;
}

}  // namespace phasor::files

#endif  // PHASOR_CLIENT_FILES_ARRAY_H_
