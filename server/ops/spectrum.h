#ifndef PHASOR_OPS_SPECTRUM_H_
#define PHASOR_OPS_SPECTRUM_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "phasor/v1/operations.pb.h"
#include "plan/graph.h"

// NumPy's conventions for transforms, which the unscaled ones of plan/ lack.
namespace phasor::ops {

inline plan::Direction DirectionOf(bool inverse) {
  return inverse ? plan::Direction::kInverse : plan::Direction::kForward;
}

// What `norm` multiplies a transform of `points` points by.
absl::StatusOr<double> NormFactor(std::string_view field, v1::Norm norm, bool inverse,
                                  int64_t points);

// Multiplies an inexact value by `factor`, at no cost if that is 1.
plan::Value Rescale(plan::Value value, double factor);

// NumPy's fftshift, or ifftshift if `inverse`.
plan::Value FftShift(plan::Value value, absl::Span<const int> axes, bool inverse = false);

// NumPy's fftfreq(length) times `length`, as int64: 0, 1, ... -2, -1.
plan::Value FftIndices(plan::Graph& graph, int64_t length);

// exp(2 pi i powers / modulus) as the complex `dtype`, from a table unless that would be the larger
// job. Requires int64 values from 0 to modulus - 1.
plan::Value RootsOfUnity(plan::Value powers, int modulus, plan::DType dtype);

// The product of the extents of `axes`.
int64_t PointsAlong(const plan::Shape& shape, const plan::Axes& axes);

}  // namespace phasor::ops

#endif  // PHASOR_OPS_SPECTRUM_H_
