#ifndef PHASOR_OPS_WAVES_FORMULAS_H_
#define PHASOR_OPS_WAVES_FORMULAS_H_

#include <array>
#include <cstdint>

#include "absl/types/span.h"
#include "ops/waves/optics.h"
#include "plan/graph.h"

// The formulas of wave optics. Each value broadcasts against [distance, batch, rows, columns].
// Phases are float64 turns until the last moment, and every physical number is a parameter of the
// graph, so that changing one needs no new kernel.
namespace phasor::ops::waves {

// The rank of those values, and the place of their rows.
inline constexpr int kWaveRank = 4;
inline constexpr int kRowAxis = 2;
inline constexpr int kColumnAxis = 3;

// Float64, laid along the rows and along the columns.
using Frequencies = std::array<plan::Value, 2>;

// Lays a vector along the rows (axis 0) or the columns (axis 1).
plan::Value AlongGridAxis(plan::Value vector, int axis);

// One float64 for each distance.
plan::Value PerDistance(plan::Graph& graph, absl::Span<const double> values);

// NumPy's fftfreq for each axis.
Frequencies GridFrequencies(plan::Graph& graph, const GridShape& shape, const Pair& sampling);

// The soft circular aperture at 2/3 of the lower Nyquist frequency, as a real of the precision of
// `dtype`. It is zero from ApertureRadius outwards.
plan::Value Aperture(const Frequencies& k, const Pair& sampling, plan::DType dtype);
double ApertureRadius(const Pair& sampling);

// exp(i sigma potential). A complex potential absorbs.
plan::Value Transmission(plan::Value potential, double sigma, plan::DType dtype);

// Free space at each distance of `optics`, which must outlive it. Gives values of complex `dtype`.
class FreeSpace {
 public:
  FreeSpace(plan::Graph& graph, const Optics& optics, plan::DType dtype);

  // The part of the transfer function that depends on one axis alone: tilt, the band limit, and
  // all of Fresnel's.
  plan::Value AxisTransfer(int axis, plan::Value k) const;

  // The angular spectrum's remaining part.
  plan::Value AngularTransfer(const Frequencies& k) const;

  // Impulse responses, tilted, sampled at offsets in FFT order, and weighted by a sample's size:
  // Fresnel's along one axis, and Rayleigh and Sommerfeld's. Not finite at distance 0.
  plan::Value FresnelResponse(int axis, int64_t length) const;
  plan::Value AngularResponse(const GridShape& shape) const;

 private:
  plan::Value WithinBandLimit(int axis, plan::Value k) const;
  plan::Value Drift(int axis) const;
  plan::Value Offsets(int axis, int64_t length) const;
  plan::Value Narrow(plan::Value real) const;

  plan::Graph& graph_;
  const Optics& optics_;
  plan::DType dtype_;
  plan::Value distance_;
  plan::Value wavelength_;
};

}  // namespace phasor::ops::waves

#endif  // PHASOR_OPS_WAVES_FORMULAS_H_
