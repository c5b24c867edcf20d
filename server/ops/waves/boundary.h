#ifndef PHASOR_OPS_WAVES_BOUNDARY_H_
#define PHASOR_OPS_WAVES_BOUNDARY_H_

#include <array>
#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "ops/waves/optics.h"

namespace phasor::ops::waves {

// How a distance is crossed along one axis.
enum class Method : uint8_t {
  kTransfer,  // By the transfer function.
  kResponse,  // By the spectrum of the sampled impulse response.
  kLost,      // The tilt has carried all light off the grid.
};

// The grid that a field is padded to, and how to cross each distance on it.
struct Boundary {
  GridShape shape;
  // For each axis, a method for each distance, or none if all are kTransfer. The angular spectrum
  // does not separate, so it has the same methods on both axes.
  std::array<std::vector<Method>, 2> methods;
};

// The most that open space pads an axis to, unless twice the field's extent is more.
inline constexpr int64_t kMaxOpenPadding = int64_t{1} << 22;

// The boundary on which no light that leaves a field of `shape` comes back: twice that shape, or
// more where neither method would hold on it. INVALID_ARGUMENT past kMaxOpenPadding.
absl::StatusOr<Boundary> OpenBoundary(const Optics& optics, const GridShape& shape);

}  // namespace phasor::ops::waves

#endif  // PHASOR_OPS_WAVES_BOUNDARY_H_
