#include "ops/waves/optics.h"

#include <cmath>
#include <numbers>
#include <string>

#include "base/status_macros.h"
#include "ops/validate.h"
#include "plan/elementwise.h"

namespace phasor::ops::waves {
namespace {

// CODATA 2018.
constexpr double kPlanckTimesLightSpeed = 12398.419843320026;  // eV angstrom.
constexpr double kElectronRestEnergy = 510998.95;              // eV.

constexpr double kRightAngleMilliradians = 500 * std::numbers::pi;

std::string Member(std::string_view message, std::string_view field) {
  return absl::StrFormat("%s.%s", message, field);
}

absl::StatusOr<std::vector<double>> ParseDistances(std::string_view field,
                                                   const v1::Optics& optics) {
  if (optics.has_distance() == (optics.distances_size() > 0)) {
    return Invalid(
        "%s has %s; give one of them", field,
        optics.has_distance() ? "both distance and distances" : "neither distance nor distances");
  }
  if (optics.distances_size() > kMaxDistances) {
    return Invalid("%s.distances has %d entries; use at most %d in one call", field,
                   optics.distances_size(), kMaxDistances);
  }
  std::vector<double> distances(optics.distances().begin(), optics.distances().end());
  if (optics.has_distance()) distances = {optics.distance()};
  const std::string name = Member(field, optics.has_distance() ? "distance" : "distances");
  for (const double distance : distances) PHASOR_RETURN_IF_ERROR(CheckBounded(name, distance));
  return distances;
}

}  // namespace

absl::StatusOr<Optics> ParseOptics(std::string_view field, const v1::Optics& optics,
                                   bool has_frequencies) {
  if (!v1::Optics::Kind_IsValid(optics.kind())) {
    return UnknownChoice(Member(field, "kind"), optics.kind(), "FRESNEL or ANGULAR_SPECTRUM");
  }
  Optics parsed = {.angular_spectrum = optics.kind() == v1::Optics::ANGULAR_SPECTRUM,
                   .antialias = optics.antialias(),
                   .band_limit = optics.band_limit()};
  if (!has_frequencies || parsed.antialias || parsed.band_limit || !optics.sampling().empty()) {
    PHASOR_ASSIGN_OR_RETURN(parsed.sampling,
                            ParseSampling(Member(field, "sampling"), optics.sampling()));
  }
  PHASOR_ASSIGN_OR_RETURN(parsed.wavelength,
                          ParseWavelength(field, optics.wavelength(), optics.energy()));
  if (optics.has_index()) {
    PHASOR_RETURN_IF_ERROR(CheckScale(Member(field, "index"), optics.index()));
    parsed.wavelength /= optics.index();
  }
  PHASOR_ASSIGN_OR_RETURN(parsed.distances, ParseDistances(field, optics));
  PHASOR_ASSIGN_OR_RETURN(parsed.tilt, ParseTilt(Member(field, "tilt_mrad"), optics.tilt_mrad()));
  return parsed;
}

absl::StatusOr<Pair> ParseSampling(std::string_view field, absl::Span<const double> sampling) {
  if (sampling.empty() || sampling.size() > 2) {
    return Invalid("%s has %d values; give one for rows and one for columns, or one for both",
                   field, sampling.size());
  }
  for (const double step : sampling) PHASOR_RETURN_IF_ERROR(CheckScale(field, step));
  return Pair{sampling.front(), sampling.back()};
}

absl::StatusOr<Pair> ParseTilt(std::string_view field, absl::Span<const double> milliradians) {
  if (milliradians.empty()) return Pair{0, 0};
  if (milliradians.size() != 2) {
    return Invalid("%s needs 2 values but has %d; give one for rows and one for columns", field,
                   milliradians.size());
  }
  for (const double angle : milliradians) {
    if (!(std::abs(angle) < kRightAngleMilliradians)) {
      return Invalid("%s is %g; use less than a right angle, %.1f, either way", field, angle,
                     kRightAngleMilliradians);
    }
  }
  return Pair{std::tan(milliradians[0] / 1000), std::tan(milliradians[1] / 1000)};
}

absl::StatusOr<GridShape> ParseGridShape(std::string_view field, absl::Span<const int64_t> shape) {
  if (shape.size() != 2) {
    return Invalid("%s needs 2 extents but has %d; give rows and columns", field, shape.size());
  }
  if (shape[0] < 1 || shape[1] < 1) {
    return Invalid("%s is (%d, %d); use extents of 1 or more", field, shape[0], shape[1]);
  }
  PHASOR_RETURN_IF_ERROR(CheckShape(field, shape));
  return GridShape{shape[0], shape[1]};
}

absl::StatusOr<double> ParseWavelength(std::string_view message, double wavelength, double energy) {
  if (energy == 0) {
    PHASOR_RETURN_IF_ERROR(CheckScale(Member(message, "wavelength"), wavelength));
    return wavelength;
  }
  if (wavelength != 0) {
    return Invalid("%s has both wavelength %g and energy %g; give one of them", message, wavelength,
                   energy);
  }
  PHASOR_RETURN_IF_ERROR(CheckScale(Member(message, "energy"), energy));
  return ElectronWavelength(energy);
}

absl::Status CheckScale(std::string_view field, double value) {
  PHASOR_RETURN_IF_ERROR(CheckPositive(field, value));
  if (value >= 1 / kMaxScale && value <= kMaxScale) return absl::OkStatus();
  return Invalid("%s is %g; use %g to %g", field, value, 1 / kMaxScale, kMaxScale);
}

absl::Status CheckBounded(std::string_view field, double value) {
  PHASOR_RETURN_IF_ERROR(CheckFinite(field, value));
  if (std::abs(value) <= kMaxScale) return absl::OkStatus();
  return Invalid("%s is %g; use a magnitude of at most %g", field, value, kMaxScale);
}

absl::StatusOr<plan::Value> BoundedData(std::string_view input, plan::Value value) {
  PHASOR_RETURN_IF_ERROR(CheckReal(input, value));
  plan::Graph& graph = value.graph();
  const plan::Value wide = Cast(value, plan::DType::kFloat64);
  const plan::Value limit = graph.Constant(kMaxScale, plan::DType::kFloat64);
  const plan::Value magnitude = plan::Apply(plan::Op::kAbs, {wide});
  return graph.Check(
      wide, plan::Apply(plan::Op::kLessEqual, {magnitude, limit}),
      absl::StrFormat("%s holds $0; use finite numbers of magnitude at most %g", input, kMaxScale));
}

absl::Status CheckLayout(std::string_view input, plan::Value value, int min_rank, int max_rank,
                         std::string_view layout) {
  if (value.rank() >= min_rank && value.rank() <= max_rank && value.size() > 0) {
    return absl::OkStatus();
  }
  return Invalid("%s has shape %s; give %s%s", input, plan::ToString(value.shape()), layout,
                 value.size() == 0 ? ", with no empty axis" : "");
}

absl::Status CheckReal(std::string_view input, plan::Value value) {
  if (!plan::IsComplex(value.dtype())) return absl::OkStatus();
  return Invalid("%s is %s; give real numbers", input, plan::NameOf(value.dtype()));
}

double ElectronWavelength(double energy) {
  return kPlanckTimesLightSpeed / std::sqrt(energy * (2 * kElectronRestEnergy + energy));
}

double InteractionConstant(double energy) {
  return 2 * std::numbers::pi / (ElectronWavelength(energy) * energy) *
         (kElectronRestEnergy + energy) / (2 * kElectronRestEnergy + energy);
}

}  // namespace phasor::ops::waves
