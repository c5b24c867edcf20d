#ifndef PHASOR_OPS_WAVES_OPTICS_H_
#define PHASOR_OPS_WAVES_OPTICS_H_

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "phasor/v1/operations.pb.h"
#include "plan/graph.h"

// The physical parameters of the wave operations. Each function takes the full name of a field or
// an input, and fails with INVALID_ARGUMENT.
namespace phasor::ops::waves {

// (rows, columns).
using Pair = std::array<double, 2>;
using GridShape = std::array<int64_t, 2>;

inline constexpr int kMaxDistances = 16384;

// Lengths lie within this factor of 1, so that no phase overflows.
inline constexpr double kMaxScale = 1e30;

struct Optics {
  Pair sampling = {1, 1};
  double wavelength = 1;  // In the medium.
  std::vector<double> distances;
  Pair tilt = {0, 0};  // Tangents.
  bool angular_spectrum = false;
  bool antialias = false;
  bool band_limit = false;
};

// A caller who brings the frequencies needs no sampling, unless for an aperture.
absl::StatusOr<Optics> ParseOptics(std::string_view field, const v1::Optics& optics,
                                   bool has_frequencies = false);

absl::StatusOr<Pair> ParseSampling(std::string_view field, absl::Span<const double> sampling);
absl::StatusOr<Pair> ParseTilt(std::string_view field, absl::Span<const double> milliradians);
absl::StatusOr<GridShape> ParseGridShape(std::string_view field, absl::Span<const int64_t> shape);

// From the fields `wavelength` and `energy` of `message`, exactly one of which must be set.
absl::StatusOr<double> ParseWavelength(std::string_view message, double wavelength, double energy);

// Accept 1 / kMaxScale to kMaxScale, and -kMaxScale to kMaxScale.
absl::Status CheckScale(std::string_view field, double value);
absl::Status CheckBounded(std::string_view field, double value);

// A real array as float64, which fails the call where CheckBounded would.
absl::StatusOr<plan::Value> BoundedData(std::string_view input, plan::Value value);

// Accepts an array with elements and from `min_rank` to `max_rank` axes, which `layout` names.
absl::Status CheckLayout(std::string_view input, plan::Value value, int min_rank, int max_rank,
                         std::string_view layout);
absl::Status CheckReal(std::string_view input, plan::Value value);

// Relativistic, for an energy in eV: in angstrom, and in radians for each volt angstrom.
double ElectronWavelength(double energy);
double InteractionConstant(double energy);

}  // namespace phasor::ops::waves

#endif  // PHASOR_OPS_WAVES_OPTICS_H_
