#include "ops/waves/band.h"

#include <algorithm>

#include "plan/elementwise.h"
#include "plan/transforms.h"
#include "plan/views.h"

namespace phasor::ops::waves {

Band Band::WithinAperture(const GridShape& shape, const Pair& sampling) {
  constexpr int64_t kTileColumns = 16;  // So that a GPU's tiles are all full.
  const auto highest = [&](int axis) {
    const double extent = static_cast<double>(shape[axis]) * sampling[axis];
    return static_cast<int64_t>(ApertureRadius(sampling) * extent);
  };
  return {shape, std::min(shape[1], plan::RoundUp(2 * highest(1) + 1, kTileColumns)), highest(0)};
}

plan::Value Band::Spectrum(plan::Value wave) const {
  constexpr plan::Direction kForward = plan::Direction::kForward;
  const plan::Axes axes = plan::LastAxes(2, wave.rank());
  if (whole()) return Dft(wave, axes, kForward);
  return Dft(Narrow(Dft(wave, {axes[1]}, kForward)), {axes[0]}, kForward);
}

plan::Value Band::Wave(plan::Value spectrum) const {
  constexpr plan::Direction kInverse = plan::Direction::kInverse;
  const plan::Axes axes = plan::LastAxes(2, spectrum.rank());
  if (whole()) return Dft(spectrum, axes, kInverse);
  return Dft(Widen(Dft(spectrum, {axes[0]}, kInverse)), {axes[1]}, kInverse);
}

plan::Value Band::Narrow(plan::Value spectrum) const {
  return whole() ? spectrum : Slice(spectrum, spectrum.rank() - 1, start(), width_);
}

plan::Value Band::Widen(plan::Value narrow) const {
  return whole() ? narrow : Pad(narrow, narrow.rank() - 1, start(), shape_[1]);
}

plan::Value Band::WithoutOuterRows(plan::Value narrow) const {
  if (2 * highest_row_ + 1 >= shape_[0]) return narrow;
  plan::Graph& graph = narrow.graph();
  const plan::Value row = graph.Iota(shape_[0], 1);
  const plan::Value is_outer = Apply(
      plan::Op::kAnd, {Apply(plan::Op::kLess, {graph.Integer(highest_row_), row}),
                       Apply(plan::Op::kLess, {row, graph.Integer(shape_[0] - highest_row_)})});
  // A compiler may drop the addition of a negative zero, but not that of a positive one.
  return Select(is_outer, graph.Constant({-0.0, -0.0}, narrow.dtype()), narrow);
}

Frequencies Band::FrequenciesOn(plan::Graph& graph, const Pair& sampling) const {
  const Frequencies k = GridFrequencies(graph, shape_, sampling);
  return {k[0], Narrow(k[1])};
}

}  // namespace phasor::ops::waves
