#include "phasor/array.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "client/src/array_access.h"
#include "client/src/buffer_cache.h"
#include "proto/sizes.h"

namespace phasor {

int64_t SizeOf(DType dtype) { return wire::ElementSize(sdk::ToProto(dtype)); }

std::string_view NameOf(DType dtype) {
  constexpr std::array kNames = {"unknown", "bool",    "uint8",     "int32",     "int64",
                                 "float32", "float64", "complex64", "complex128"};
  return kNames[dtype <= DType::kComplex128 ? static_cast<int>(dtype) : 0];
}

absl::StatusOr<Array> Array::Allocate(DType dtype, Shape shape) {
  PHASOR_ASSIGN_OR_RETURN(ArrayView layout, sdk::LayoutFor(dtype, std::move(shape)));
  return sdk::AllocateArray(std::move(layout));
}

absl::StatusOr<Array> Array::CopyOf(const ArrayView& view) {
  PHASOR_RETURN_IF_ERROR(sdk::CheckContents(view));
  PHASOR_ASSIGN_OR_RETURN(Array copy, sdk::AllocateArray(view));
  std::copy_n(static_cast<const char*>(view.data), view.size_bytes,
              static_cast<char*>(copy.mutable_data()));
  return copy;
}

std::string Array::handle() const { return resident() ? resident_->handle() : ""; }

absl::Status Array::CheckReadable(DType as) const {
  if (resident()) {
    return absl::FailedPreconditionError("the array is on the worker; Client::Download fetches it");
  }
  if (as == dtype()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("the array is ", std::string(NameOf(dtype())),
                                                 ", so cannot be read as ",
                                                 std::string(NameOf(as))));
}

}  // namespace phasor
