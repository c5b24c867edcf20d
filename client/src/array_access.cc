#include "client/src/array_access.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "client/src/process.h"
#include "client/src/region.h"
#include "client/src/route.h"
#include "proto/sizes.h"

namespace phasor::sdk {
namespace {

std::string Describe(const ArrayView& view) {
  return absl::StrCat(std::string(NameOf(view.dtype)), " of shape (",
                      absl::StrJoin(view.shape, ", "), ")");
}

}  // namespace

Resident::Resident(std::shared_ptr<Route> route, std::string handle, int64_t bytes)
    : route_(std::move(route)), handle_(std::move(handle)), bytes_(bytes) {
  route_->leases().Hold(handle_);
}

Resident::~Resident() { route_->leases().Release(handle_, bytes_); }

std::shared_ptr<Route> ArrayAccess::RouteOf(const Array& array) {
  if (array.resident_ != nullptr) return array.resident_->route();
  return array.region_ != nullptr ? array.region_->route() : nullptr;
}

Array ArrayAccess::MakeResident(ArrayView layout, std::shared_ptr<Route> route,
                                std::string handle) {
  layout.data = nullptr;
  Array array(std::move(layout), nullptr);
  array.resident_ =
      MakeProcessOwned<Resident>(std::move(route), std::move(handle), array.size_bytes());
  return array;
}

Array ArrayAccess::MakeShared(ArrayView layout, std::shared_ptr<Region> region) {
  layout.data = region->data();
  Array array(std::move(layout), region);
  array.region_ = std::move(region);
  return array;
}

absl::StatusOr<Array> ArrayAccess::Fit(ArrayView layout, const Destination& destination) {
  Array buffer = *destination.buffer;
  if (buffer.resident()) {
    return absl::InvalidArgumentError("a resident array is immutable, so cannot be a destination");
  }
  if (buffer.dtype() != layout.dtype || buffer.size_bytes() < layout.size_bytes ||
      (destination.exact && buffer.shape() != layout.shape)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the destination is ", Describe(buffer.view()),
                     destination.exact ? "; it must be " : "; it must hold ", Describe(layout)));
  }
  layout.data = buffer.data();
  buffer.view_ = std::move(layout);
  return buffer;
}

absl::StatusOr<ArrayView> LayoutFor(DType dtype, Shape shape) {
  PHASOR_ASSIGN_OR_RETURN(const int64_t bytes, wire::ByteSize(ToProto(dtype), shape));
  return ArrayView(dtype, std::move(shape), nullptr, bytes);
}

absl::StatusOr<ArrayView> LayoutFor(const v1::Array& array) {
  return LayoutFor(static_cast<DType>(array.dtype()), {array.shape().begin(), array.shape().end()});
}

absl::Status CheckContents(const ArrayView& view) {
  PHASOR_ASSIGN_OR_RETURN(const int64_t bytes, wire::ByteSize(ToProto(view.dtype), view.shape));
  if (bytes > 0 && view.data == nullptr) return absl::InvalidArgumentError("the array has no data");
  if (bytes == view.size_bytes) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("the array has ", view.size_bytes, " bytes, but ",
                                                 Describe(view), " needs ", bytes));
}

}  // namespace phasor::sdk
