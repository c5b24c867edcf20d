#ifndef PHASOR_ARRAY_H_
#define PHASOR_ARRAY_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "phasor/dtype.h"

namespace phasor {
namespace sdk {
class Region;
class Resident;
struct ArrayAccess;
}  // namespace sdk

// Borrows a dense array in C order. A call refuses one whose bytes do not match its shape.
struct ArrayView {
  ArrayView(DType dtype, Shape shape, const void* data, int64_t size_bytes)
      : dtype(dtype), shape(std::move(shape)), data(data), size_bytes(size_bytes) {}

  template <ElementRange R, typename T = std::ranges::range_value_t<R>>
  ArrayView(const R& values, Shape shape)
      : ArrayView(kDTypeOf<T>, std::move(shape), std::ranges::data(values),
                  std::ranges::size(values) * sizeof(T)) {}

  // One axis.
  template <ElementRange R>
  explicit ArrayView(const R& values) : ArrayView(values, {std::ranges::ssize(values)}) {}

  DType dtype;
  Shape shape;
  const void* data;
  int64_t size_bytes;
};

// A dense array in C order that lives in this process, in memory shared with a worker
// (Client::AllocateShared), or on a worker (Client::Upload, CallOptions::keep). Copies are cheap
// and refer to the same elements, which are freed with the last copy. May outlive its Client.
// Thread-safe, but for writing elements that something else, such as a call, is using.
class Array {
 public:
  // One axis of no elements.
  Array() : Array(ArrayView(DType::kFloat64, {0}, nullptr, 0), nullptr) {}

  // Takes `values` over.
  template <Element T>
  Array(std::vector<T> values, Shape shape)
      : Array(std::make_shared<std::vector<T>>(std::move(values)), std::move(shape)) {}

  // Refers to memory that `owner` keeps alive, without copying it. Any thread may drop `owner`,
  // so its destructor must not block.
  Array(ArrayView view, std::shared_ptr<const void> owner)
      : view_(std::move(view)), owner_(std::move(owner)) {}

  // With elements not yet written. Fails for a bad shape or for lack of memory.
  static absl::StatusOr<Array> Allocate(DType dtype, Shape shape);
  static absl::StatusOr<Array> CopyOf(const ArrayView& view);

  DType dtype() const { return view_.dtype; }
  const Shape& shape() const { return view_.shape; }
  int64_t size() const { return size_bytes() / SizeOf(dtype()); }
  int64_t size_bytes() const { return view_.size_bytes; }

  // Whether the elements are on a worker. They are then immutable, data() is null, and
  // Client::Download fetches them.
  bool resident() const { return resident_ != nullptr; }
  // The worker's name for a resident array; otherwise empty.
  std::string handle() const;

  const ArrayView& view() const { return view_; }
  const void* data() const { return view_.data; }
  void* mutable_data() { return const_cast<void*>(view_.data); }

  // The elements, valid while a copy of this array lives. These fail with INVALID_ARGUMENT if T
  // is not the array's type, and with FAILED_PRECONDITION if the array is resident.
  template <Element T>
  absl::StatusOr<std::span<const T>> As() const {
    if (absl::Status status = CheckReadable(kDTypeOf<T>); !status.ok()) return status;
    return std::span(static_cast<const T*>(data()), size());
  }
  template <Element T>
  absl::StatusOr<std::span<T>> AsMutable() {
    if (absl::Status status = CheckReadable(kDTypeOf<T>); !status.ok()) return status;
    return std::span(static_cast<T*>(mutable_data()), size());
  }
  template <Element T>
  absl::StatusOr<std::vector<T>> ToVector() const {
    const absl::StatusOr<std::span<const T>> values = As<T>();
    if (!values.ok()) return values.status();
    return std::vector<T>(values->begin(), values->end());
  }

 private:
  friend struct sdk::ArrayAccess;

  template <Element T>
  Array(const std::shared_ptr<std::vector<T>>& values, Shape shape)
      : Array(ArrayView(*values, std::move(shape)), values) {}

  absl::Status CheckReadable(DType as) const;

  ArrayView view_;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<sdk::Region> region_;
  std::shared_ptr<const sdk::Resident> resident_;
};

}  // namespace phasor

#endif  // PHASOR_ARRAY_H_
