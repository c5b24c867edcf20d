#include "ops/waves/band.h"

#include <algorithm>

#include "ops/validate.h"
#include "plan/transforms.h"
#include "plan/views.h"

namespace phasor::ops::waves {

Band Band::WithinAperture(const GridShape& shape, const Pair& sampling) {
  constexpr int64_t kTileColumns = 16;  // So that a GPU's tiles are all full.
  const double extent = static_cast<double>(shape[1]) * sampling[1];
  const auto highest = static_cast<int64_t>(ApertureRadius(sampling) * extent);
  return {shape, std::min(shape[1], plan::RoundUp(2 * highest + 1, kTileColumns))};
}

plan::Value Band::Spectrum(plan::Value wave) const {
  constexpr plan::Direction kForward = plan::Direction::kForward;
  const plan::Axes axes = LastAxes(2, wave.rank());
  if (whole()) return Dft(wave, axes, kForward);
  return Dft(Narrow(Dft(wave, {axes[1]}, kForward)), {axes[0]}, kForward);
}

plan::Value Band::Wave(plan::Value spectrum) const {
  constexpr plan::Direction kInverse = plan::Direction::kInverse;
  const plan::Axes axes = LastAxes(2, spectrum.rank());
  if (whole()) return Dft(spectrum, axes, kInverse);
  return Dft(Widen(Dft(spectrum, {axes[0]}, kInverse)), {axes[1]}, kInverse);
}

plan::Value Band::Narrow(plan::Value spectrum) const {
  return whole() ? spectrum : Slice(spectrum, spectrum.rank() - 1, start(), width_);
}

plan::Value Band::Widen(plan::Value narrow) const {
  return whole() ? narrow : Pad(narrow, narrow.rank() - 1, start(), shape_[1]);
}

Frequencies Band::FrequenciesOn(plan::Graph& graph, const Pair& sampling) const {
  const Frequencies k = GridFrequencies(graph, shape_, sampling);
  return {k[0], Narrow(k[1])};
}

}  // namespace phasor::ops::waves
