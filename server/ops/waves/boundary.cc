#include "ops/waves/boundary.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ops/validate.h"

namespace phasor::ops::waves {
namespace {

// A point's light spreads in a cone, bounded by the steepest ray that the sampling can hold. The
// transfer function is right while that cone fits in the padding. The sampled response is right
// once the cone covers the field, since it aliases outside it. With no tilt and twice the extent,
// one ends just where the other begins.
class Cone {
 public:
  Cone(const Optics& optics, int axis, int64_t extent)
      : width_(static_cast<double>(extent) * optics.sampling[axis]),
        tilt_(std::abs(optics.tilt[axis])),
        slope_(optics.wavelength / (2 * optics.sampling[axis])),
        crossover_(width_ / slope_) {
    if (!optics.angular_spectrum) return;
    const double sine = slope_;
    slope_ = sine < 1 ? sine / std::sqrt(1 - sine * sine) : std::numeric_limits<double>::max();
    // Steep rays bring the crossover nearer, but close to the source the response has an
    // evanescent peak that is too sharp to sample.
    crossover_ = std::min(crossover_, std::max(width_ / slope_, kNearField * optics.wavelength));
    crossover_ = std::max(crossover_, kPeakSamples * optics.sampling[axis]);
  }

  Method MethodAt(double distance) const {
    const double margin = distance * (slope_ - tilt_);
    if (distance > crossover_ && margin >= width_) return Method::kResponse;
    // A second width leaves room for the fringes outside the cone.
    return margin < -2 * width_ ? Method::kLost : Method::kTransfer;
  }

  // How many times the field's extent the transfer function needs.
  double PaddingAt(double distance) const {
    return 1 + distance / crossover_ + distance * tilt_ / width_;
  }

 private:
  static constexpr double kNearField = 8;  // Wavelengths.
  static constexpr double kPeakSamples = 4;

  double width_;
  double tilt_;
  double slope_;
  double crossover_;
};

Method JointMethod(Method a, Method b) {
  if (a == Method::kLost || b == Method::kLost) return Method::kLost;
  return a == b ? a : Method::kTransfer;
}

}  // namespace

absl::StatusOr<Boundary> OpenBoundary(const Optics& optics, const GridShape& shape) {
  const std::array cones = {Cone(optics, 0, shape[0]), Cone(optics, 1, shape[1])};
  Boundary boundary = {.shape = {2 * shape[0], 2 * shape[1]}};
  for (const double z : optics.distances) {
    const double distance = std::abs(z);
    std::array methods = {cones[0].MethodAt(distance), cones[1].MethodAt(distance)};
    const Method joint = JointMethod(methods[0], methods[1]);
    if (optics.angular_spectrum || joint == Method::kLost) methods = {joint, joint};
    for (const int axis : {0, 1}) {
      boundary.methods[axis].push_back(methods[axis]);
      if (methods[axis] != Method::kTransfer) continue;
      const double needed = cones[axis].PaddingAt(distance) * static_cast<double>(shape[axis]);
      if (needed > static_cast<double>(std::max(kMaxOpenPadding, 2 * shape[axis]))) {
        return Invalid(
            "propagate: at distance %g, open space would pad axis %d to %.3g samples, and the "
            "limit is %d; use less tilt or squarer samples, or set periodic or pad",
            z, axis, needed, kMaxOpenPadding);
      }
      // Doubling keeps the number of different plans small.
      while (static_cast<double>(boundary.shape[axis]) < needed) boundary.shape[axis] *= 2;
    }
  }
  return boundary;
}

}  // namespace phasor::ops::waves
