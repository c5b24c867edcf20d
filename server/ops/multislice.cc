#include <algorithm>
#include <vector>

#include "ops/operations.h"
#include "ops/waves/band.h"
#include "ops/waves/experiment.h"
#include "ops/waves/formulas.h"
#include "ops/waves/illumination.h"
#include "ops/waves/transfer.h"
#include "plan/elementwise.h"
#include "plan/reductions.h"
#include "plan/views.h"

// Waves are [batch, configuration, rows, columns] throughout.
namespace phasor::ops {
namespace {

using waves::Band;
using waves::Experiment;

// [configuration, slice, rows, columns].
plan::Value TransmissionStack(const Experiment& experiment) {
  const waves::GridShape grid = experiment.grid();
  const plan::Value stack = Reshape(
      experiment.stack, {experiment.configurations(), experiment.stack_slices(), grid[0], grid[1]});
  if (!experiment.sigma) return Cast(stack, experiment.dtype);
  const plan::Value sharp = waves::Transmission(stack, *experiment.sigma, experiment.dtype);
  if (!experiment.optics.antialias) return Materialize(sharp);
  const waves::Pair& sampling = experiment.optics.sampling;
  const Band band = Band::WithinAperture(grid, sampling);
  const plan::Value aperture =
      waves::Aperture(band.FrequenciesOn(stack.graph(), sampling), sampling, experiment.dtype);
  return Materialize(
      band.Wave(band.Spectrum(sharp) * Materialize(aperture * waves::RoundTripGain(grid))));
}

// [propagator, 1, rows, band], with the gain that the inverse transform leaves out.
plan::Value PropagatorStack(const Experiment& experiment, const Band& band) {
  const waves::GridShape grid = experiment.grid();
  const double gain = waves::RoundTripGain(grid);
  if (const auto& given = experiment.propagator) {
    const plan::Shape shape = {given->size() / (grid[0] * grid[1]), 1, grid[0], grid[1]};
    return Materialize(Reshape(Cast(*given, experiment.dtype), shape) * gain);
  }
  const waves::Optics& optics = experiment.optics;
  const waves::Frequencies k = band.FrequenciesOn(experiment.stack.graph(), optics.sampling);
  return Materialize(waves::Product(waves::TransferFactors(optics, k, experiment.dtype, gain)));
}

struct Passage {
  std::vector<plan::Value> waves;  // At each of the experiment's depths.
  plan::Value exit_spectrum;       // The band of it, times RoundTripGain.
};

// Each slice's last transform and the next one's first run along the same axis, with only a
// product between them. The fuser joins them, which leaves two passes over memory for a slice.
Passage CrossSlices(const Experiment& experiment, const Band& band, plan::Value wave) {
  const plan::Value transmissions = TransmissionStack(experiment);
  const plan::Value propagators = PropagatorStack(experiment, band);
  Passage passage;
  int depth = 0;
  for (const int slice : experiment.slices) {
    const plan::Value propagator = At(propagators, 0, experiment.propagator_of_slice[slice]);
    passage.exit_spectrum =
        band.WithoutOuterRows(band.Spectrum(wave * At(transmissions, 1, slice)) * propagator);
    const bool wanted = std::ranges::binary_search(experiment.depths, ++depth);
    if (wanted || depth < experiment.slices.size()) wave = band.Wave(passage.exit_spectrum);
    if (wanted) passage.waves.push_back(wave);
  }
  return passage;
}

// [batch, configuration?, depth?, rows, columns].
plan::Value ArrangeWaves(const Experiment& experiment, const std::vector<plan::Value>& waves) {
  plan::Shape shape = waves.front().shape();
  if (experiment.has_depth_axis) shape.insert(shape.begin() + 2, std::ssize(waves));
  if (!experiment.has_configuration_axis()) shape.erase(shape.begin() + 1);
  return Reshape(waves.size() == 1 ? waves.front() : Stack(waves, 2), shape);
}

// |FFT(wave)|^2, averaged over the configurations: [batch, 1, rows, band].
plan::Value MeanPower(const Experiment& experiment, plan::Value spectrum) {
  // Scaled before it is squared, or faint scattering would underflow in single precision.
  const plan::Value restored = spectrum * (1 / waves::RoundTripGain(experiment.grid()));
  const plan::Value power = plan::Apply(plan::Op::kAbs2, {restored});
  if (experiment.configurations() == 1) return Materialize(power);
  const plan::Value sum = Reduce(power, plan::Reduction::kSum, {1});
  return Reshape(sum, {sum.extent(0), 1, sum.extent(1), sum.extent(2)}) /
         static_cast<double>(experiment.configurations());
}

plan::Value DetectorSums(plan::Value power, plan::Value detectors, const Band& band) {
  const plan::Value weights = Cast(band.Narrow(detectors), power.dtype());
  return Reduce(power * weights, plan::Reduction::kSum, {waves::kRowAxis, waves::kColumnAxis});
}

plan::Value CentredPatterns(plan::Value power, const waves::GridShape& shape, const Band& band) {
  plan::Value patterns = band.Widen(At(power, 1, 0));
  for (const int axis : {1, 2}) {
    const int64_t extent = patterns.extent(axis);
    const int64_t count = shape[axis - 1];
    patterns = Slice(patterns, axis, (extent - count / 2) % extent, count);
  }
  return patterns;
}

Outputs CollectResults(const Experiment& experiment, const Band& band, const Passage& passage) {
  Outputs outputs;
  if (!passage.waves.empty()) outputs.push_back({"waves", ArrangeWaves(experiment, passage.waves)});
  if (!experiment.detectors && !experiment.pattern_shape) return outputs;
  const plan::Value power = MeanPower(experiment, passage.exit_spectrum);
  if (experiment.detectors) {
    outputs.push_back({"intensities", DetectorSums(power, *experiment.detectors, band)});
  }
  if (experiment.pattern_shape) {
    outputs.push_back({"patterns", CentredPatterns(power, *experiment.pattern_shape, band)});
  }
  return outputs;
}

}  // namespace

absl::StatusOr<Outputs> LowerMultislice(const v1::Multislice& multislice, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const Experiment experiment, waves::ParseExperiment(multislice, context));
  PHASOR_ASSIGN_OR_RETURN(const plan::Value incident, waves::IncidentWaves(experiment, context));
  const Band band = experiment.optics.antialias && !experiment.propagator
                        ? Band::WithinAperture(experiment.grid(), experiment.optics.sampling)
                        : Band::Whole(experiment.grid());
  Outputs outputs = CollectResults(experiment, band, CrossSlices(experiment, band, incident));
  if (experiment.has_batch_axis()) return outputs;
  for (auto& [name, value] : outputs) {
    const plan::Shape shape = value.shape();
    value = Reshape(value, plan::Shape(shape.begin() + 1, shape.end()));
  }
  return outputs;
}

}  // namespace phasor::ops
