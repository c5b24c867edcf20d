#include "ops/waves/experiment.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <string_view>

#include "ops/validate.h"

namespace phasor::ops::waves {
namespace {

bool HasInput(const Context& context, std::string_view name) {
  return std::ranges::count(context.inputs, name, &NamedValue::name) > 0;
}

absl::StatusOr<double> ParseSigma(const v1::Multislice& multislice) {
  if (multislice.energy() == 0 && multislice.sigma() == 0) {
    return Invalid("multislice.sigma is 0; give the interaction constant, or an energy");
  }
  if (multislice.energy() == 0) {
    PHASOR_RETURN_IF_ERROR(CheckBounded("multislice.sigma", multislice.sigma()));
    return multislice.sigma();
  }
  if (multislice.sigma() != 0) {
    return Invalid("multislice has both sigma %g and energy %g; give one of them",
                   multislice.sigma(), multislice.energy());
  }
  PHASOR_RETURN_IF_ERROR(CheckScale("multislice.energy", multislice.energy()));
  return InteractionConstant(multislice.energy());
}

absl::StatusOr<Experiment> BindArrays(const v1::Multislice& multislice, const Context& context) {
  const bool transmits = HasInput(context, "transmission");
  if (transmits && HasInput(context, "potential")) {
    return Invalid("multislice has both a potential and a transmission; give one of them");
  }
  const std::string_view stack = transmits ? "transmission" : "potential";
  PHASOR_ASSIGN_OR_RETURN(
      const auto inputs,
      context.Bind("multislice", {stack, "wave", "positions", "detectors", "propagator"}, 1));
  PHASOR_RETURN_IF_ERROR(CheckLayout(absl::StrFormat("multislice: %s", stack), *inputs[0], 3, 4,
                                     "[slice, rows, columns] or [configuration, slice, rows, "
                                     "columns]"));
  Experiment experiment = {.stack = *inputs[0],
                           .wave = inputs[1],
                           .positions = inputs[2],
                           .detectors = inputs[3],
                           .propagator = inputs[4]};
  if (!transmits) {
    PHASOR_ASSIGN_OR_RETURN(experiment.sigma, ParseSigma(multislice));
  }
  return experiment;
}

absl::Status CheckOnGrid(std::string_view input, const std::optional<plan::Value>& value,
                         const GridShape& grid, int min_rank, int max_rank,
                         std::string_view layout) {
  if (!value) return absl::OkStatus();
  PHASOR_RETURN_IF_ERROR(CheckLayout(input, *value, min_rank, max_rank, layout));
  if (GridShape{value->extent(-2), value->extent(-1)} == grid) return absl::OkStatus();
  return Invalid("%s has shape %s; its last two axes must be the slices' (%d, %d)", input,
                 plan::ToString(value->shape()), grid[0], grid[1]);
}

absl::Status CheckPlanes(const Experiment& experiment) {
  const GridShape grid = experiment.grid();
  PHASOR_RETURN_IF_ERROR(CheckOnGrid("multislice: wave", experiment.wave, grid, 2, 3,
                                     "[rows, columns] or [batch, rows, columns]"));
  PHASOR_RETURN_IF_ERROR(CheckOnGrid("multislice: propagator", experiment.propagator, grid, 2, 3,
                                     "[rows, columns] or [slice, rows, columns]"));
  PHASOR_RETURN_IF_ERROR(CheckOnGrid("multislice: detectors", experiment.detectors, grid, 3, 3,
                                     "[detector, rows, columns]"));
  if (!experiment.detectors) return absl::OkStatus();
  return CheckReal("multislice: detectors", *experiment.detectors);
}

absl::Status ParsePositions(Experiment& experiment) {
  if (!experiment.positions) return absl::OkStatus();
  const plan::Value positions = *experiment.positions;
  if (positions.rank() != 2 || positions.extent(0) == 0 || positions.extent(1) != 2) {
    return Invalid("multislice: positions has shape %s; give [position, 2], with at least one",
                   plan::ToString(positions.shape()));
  }
  if (!experiment.wave || experiment.wave->rank() != 2) {
    return Invalid("multislice: positions need a probe to move; give one wave [rows, columns]");
  }
  PHASOR_ASSIGN_OR_RETURN(experiment.positions, BoundedData("multislice: positions", positions));
  return absl::OkStatus();
}

absl::Status ParseSlices(const v1::Multislice& multislice, Experiment& experiment) {
  const int64_t count = experiment.stack_slices();
  if (const int64_t most = std::max<int64_t>(count, multislice.slices_size()); most > kMaxSlices) {
    return Invalid("multislice has %d slices; use at most %d, and pass the exit wave on for more",
                   most, kMaxSlices);
  }
  for (const int slice : multislice.slices()) {
    if (slice < 0 || slice >= count) {
      return Invalid("multislice.slices holds %d; use 0 to %d", slice, count - 1);
    }
    experiment.slices.push_back(slice);
  }
  if (experiment.slices.empty()) {
    experiment.slices.resize(count);
    std::iota(experiment.slices.begin(), experiment.slices.end(), 0);
  }
  experiment.propagator_of_slice.resize(count);
  return absl::OkStatus();
}

absl::Status ParseThickness(absl::Span<const double> thickness, Experiment& experiment) {
  if (thickness.size() != 1 && thickness.size() != experiment.stack_slices()) {
    return Invalid("multislice.thickness has %d values; give 1, or one for each of the %d slices",
                   thickness.size(), experiment.stack_slices());
  }
  std::vector<double>& distinct = experiment.optics.distances;
  std::map<double, int> places;
  for (size_t slice = 0; slice < thickness.size(); ++slice) {
    const double value = thickness[slice];
    PHASOR_RETURN_IF_ERROR(CheckBounded("multislice.thickness", value));
    if (value < 0) return Invalid("multislice.thickness is %g; use 0 or more", value);
    const auto [place, is_new] = places.try_emplace(value, distinct.size());
    if (is_new) distinct.push_back(value);
    experiment.propagator_of_slice[slice] = place->second;
  }
  return absl::OkStatus();
}

absl::Status ParseCallersPropagator(const v1::Multislice& multislice, plan::Value propagator,
                                    Experiment& experiment) {
  if (!multislice.thickness().empty() || !multislice.tilt_mrad().empty()) {
    return Invalid("multislice: a propagator replaces thickness and tilt_mrad; leave them out");
  }
  const int64_t count = propagator.rank() == 3 ? propagator.extent(0) : 1;
  if (count == 1) return absl::OkStatus();
  if (count != experiment.stack_slices()) {
    return Invalid("multislice: propagator has %d slices; give 1, or one for each of the %d", count,
                   experiment.stack_slices());
  }
  std::iota(experiment.propagator_of_slice.begin(), experiment.propagator_of_slice.end(), 0);
  return absl::OkStatus();
}

absl::Status ParsePropagation(const v1::Multislice& multislice, Experiment& experiment) {
  Optics& optics = experiment.optics;
  optics.antialias = !multislice.no_antialias();
  if (!experiment.propagator || experiment.positions || (experiment.sigma && optics.antialias)) {
    PHASOR_ASSIGN_OR_RETURN(optics.sampling,
                            ParseSampling("multislice.sampling", multislice.sampling()));
  }
  if (experiment.propagator) {
    return ParseCallersPropagator(multislice, *experiment.propagator, experiment);
  }
  PHASOR_ASSIGN_OR_RETURN(optics.wavelength, ParseWavelength("multislice", multislice.wavelength(),
                                                             multislice.energy()));
  PHASOR_ASSIGN_OR_RETURN(optics.tilt, ParseTilt("multislice.tilt_mrad", multislice.tilt_mrad()));
  return ParseThickness(multislice.thickness(), experiment);
}

absl::Status ParsePatternShape(absl::Span<const int64_t> given, Experiment& experiment) {
  if (given.empty()) return absl::OkStatus();
  PHASOR_ASSIGN_OR_RETURN(const GridShape shape, ParseGridShape("multislice.pattern_shape", given));
  const GridShape grid = experiment.grid();
  if (shape[0] > grid[0] || shape[1] > grid[1]) {
    return Invalid("multislice.pattern_shape is (%d, %d); use at most the slices' (%d, %d)",
                   shape[0], shape[1], grid[0], grid[1]);
  }
  experiment.pattern_shape = shape;
  return absl::OkStatus();
}

absl::Status ParseDepths(const v1::Multislice& multislice, Experiment& experiment) {
  const int crossed = static_cast<int>(experiment.slices.size());
  int previous = 0;
  for (const int depth : multislice.depths()) {
    if (depth <= previous || depth > crossed) {
      return Invalid("multislice.depths holds %d at place %d; use rising counts from 1 to %d",
                     depth, experiment.depths.size(), crossed);
    }
    experiment.depths.push_back(depth);
    previous = depth;
  }
  experiment.has_depth_axis = !experiment.depths.empty();
  const bool measures = experiment.detectors || experiment.pattern_shape;
  if (!experiment.has_depth_axis && (multislice.waves() || !measures)) {
    experiment.depths = {crossed};
  }
  return absl::OkStatus();
}

// Double if any array that the wave is made from is.
plan::DType NaturalPrecision(const Experiment& experiment) {
  const auto is_single = [](const std::optional<plan::Value>& value) {
    return !value || plan::IsSingle(value->dtype());
  };
  return is_single(experiment.stack) && is_single(experiment.wave) &&
                 is_single(experiment.propagator)
             ? plan::DType::kComplex64
             : plan::DType::kComplex128;
}

}  // namespace

absl::StatusOr<Experiment> ParseExperiment(const v1::Multislice& multislice,
                                           const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(Experiment experiment, BindArrays(multislice, context));
  PHASOR_RETURN_IF_ERROR(CheckPlanes(experiment));
  PHASOR_RETURN_IF_ERROR(ParsePositions(experiment));
  PHASOR_RETURN_IF_ERROR(ParseSlices(multislice, experiment));
  PHASOR_RETURN_IF_ERROR(ParsePropagation(multislice, experiment));
  PHASOR_RETURN_IF_ERROR(ParsePatternShape(multislice.pattern_shape(), experiment));
  PHASOR_RETURN_IF_ERROR(ParseDepths(multislice, experiment));
  PHASOR_ASSIGN_OR_RETURN(experiment.dtype, ResolvePrecision("multislice.dtype", multislice.dtype(),
                                                             NaturalPrecision(experiment)));
  return experiment;
}

}  // namespace phasor::ops::waves
