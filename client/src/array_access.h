#ifndef PHASOR_CLIENT_SRC_ARRAY_ACCESS_H_
#define PHASOR_CLIENT_SRC_ARRAY_ACCESS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "phasor/array.h"
#include "phasor/call.h"
#include "phasor/v1/array.pb.h"

namespace phasor::sdk {

class Route;

// The protocol numbers its dtypes as the SDK does.
static_assert(static_cast<int>(DType::kComplex128) == v1::COMPLEX128);
inline v1::DType ToProto(DType dtype) { return static_cast<v1::DType>(dtype); }

// Holds the lease of one resident array, and releases the array when destroyed.
class Resident {
 public:
  Resident(std::shared_ptr<Route> route, std::string handle, int64_t bytes);
  Resident(const Resident&) = delete;
  Resident& operator=(const Resident&) = delete;
  ~Resident();

  const std::shared_ptr<Route>& route() const { return route_; }
  const std::string& handle() const { return handle_; }

 private:
  std::shared_ptr<Route> route_;
  std::string handle_;
  int64_t bytes_;
};

// What the implementation needs of an Array beyond its public face.
struct ArrayAccess {
  static const std::shared_ptr<const void>& OwnerOf(const Array& array) { return array.owner_; }
  static Region* RegionOf(const Array& array) { return array.region_.get(); }

  // The worker that holds or shares `array`; null for an array of this process alone.
  static std::shared_ptr<Route> RouteOf(const Array& array);

  static Array MakeResident(ArrayView layout, std::shared_ptr<Route> route, std::string handle);
  static Array MakeShared(ArrayView layout, std::shared_ptr<Region> region);

  // The start of the destination's buffer as an array laid out like `layout`, if that fits it.
  static absl::StatusOr<Array> Fit(ArrayView layout, const Destination& destination);
};

// A view without data, of a size that is checked.
absl::StatusOr<ArrayView> LayoutFor(DType dtype, Shape shape);
absl::StatusOr<ArrayView> LayoutFor(const v1::Array& array);

// INVALID_ARGUMENT unless the view has the bytes that its dtype and shape call for.
absl::Status CheckContents(const ArrayView& view);

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_ARRAY_ACCESS_H_
