#include "ops/waves/formulas.h"

#include <algorithm>
#include <numbers>

#include "ops/spectrum.h"
#include "plan/elementwise.h"
#include "plan/views.h"

namespace phasor::ops::waves {
namespace {

using plan::Apply;
using plan::Op;
using plan::Value;

constexpr double kTurn = 2 * std::numbers::pi;

// As fractions of the Nyquist and of the sampling frequency. These are abTEM's numbers, so that
// results agree with it digit for digit.
constexpr double kApertureCutoff = 0.6666666;
constexpr double kApertureTaper = 0.01;

Value ConstantLike(Value like, double number) {
  return like.graph().Constant(number, like.dtype());
}
Value Square(Value x) { return x * x; }
Value Root(Value x) { return Apply(Op::kSqrt, {x}); }
Value Magnitude(Value x) { return Apply(Op::kAbs, {x}); }

// 0, 1, ... -2, -1 times `step`.
Value WrappedRamp(plan::Graph& graph, int axis, int64_t length, double step) {
  const Value index = Cast(FftIndices(graph, length), plan::DType::kFloat64);
  return AlongGridAxis(index * graph.Parameter(step), axis);
}

}  // namespace

Value AlongGridAxis(Value vector, int axis) {
  plan::Shape shape(kWaveRank, 1);
  shape[kRowAxis + axis] = vector.size();
  return Reshape(vector, shape);
}

Value PerDistance(plan::Graph& graph, absl::Span<const double> values) {
  if (values.size() == 1) return graph.Parameter(values[0]);
  return Reshape(graph.Parameters(values), {std::ssize(values), 1, 1, 1});
}

Frequencies GridFrequencies(plan::Graph& graph, const GridShape& shape, const Pair& sampling) {
  const auto along = [&](int axis) {
    const double extent = static_cast<double>(shape[axis]) * sampling[axis];
    return WrappedRamp(graph, axis, shape[axis], 1 / extent);
  };
  return {along(0), along(1)};
}

double ApertureRadius(const Pair& sampling) {
  return kApertureCutoff / (2 * std::ranges::max(sampling));
}

Value Aperture(const Frequencies& k, const Pair& sampling, plan::DType dtype) {
  plan::Graph& graph = k[0].graph();
  const Value radius = graph.Parameter(ApertureRadius(sampling));
  const Value steepness = graph.Parameter(std::ranges::max(sampling) / kApertureTaper);
  const Value inside = (radius - Root(Square(k[0]) + Square(k[1]))) * steepness;
  const Value ramp = Apply(Op::kMinimum, {Apply(Op::kMaximum, {inside, ConstantLike(inside, 0)}),
                                          ConstantLike(inside, 1)});
  const Value cosine = Apply(Op::kCos, {Cast(ramp * std::numbers::pi, plan::RealOf(dtype))});
  return cosine * -0.5 + 0.5;
}

Value Transmission(Value potential, double sigma, plan::DType dtype) {
  const Value turns_per_unit = potential.graph().Parameter(sigma / kTurn);
  const Value phase = UnitPhasor(Cast(potential, plan::DType::kFloat64) * turns_per_unit, dtype);
  if (!plan::IsComplex(potential.dtype())) return phase;
  const Value absorption = Cast(Apply(Op::kImag, {potential}), plan::DType::kFloat64);
  return phase * Apply(Op::kExp, {Cast(absorption * turns_per_unit * -kTurn, plan::RealOf(dtype))});
}

FreeSpace::FreeSpace(plan::Graph& graph, const Optics& optics, plan::DType dtype)
    : graph_(graph),
      optics_(optics),
      dtype_(dtype),
      distance_(PerDistance(graph, optics.distances)),
      wavelength_(graph.Parameter(optics.wavelength)) {}

Value FreeSpace::AxisTransfer(int axis, Value k) const {
  Value turns = -(Drift(axis) * k);
  if (!optics_.angular_spectrum) turns = turns - wavelength_ * distance_ * 0.5 * Square(k);
  const Value transfer = UnitPhasor(turns, dtype_);
  if (!optics_.band_limit) return transfer;
  return Select(WithinBandLimit(axis, k), transfer, ConstantLike(transfer, 0));
}

Value FreeSpace::AngularTransfer(const Frequencies& k) const {
  const Value wavenumber_squared = graph_.Parameter(1 / (optics_.wavelength * optics_.wavelength));
  const Value axial_squared = wavenumber_squared - (Square(k[0]) + Square(k[1]));
  const Value zero = ConstantLike(axial_squared, 0);
  const Value evanescent = Apply(Op::kLess, {axial_squared, zero});
  const Value turns = distance_ * Root(Magnitude(axial_squared));
  const Value decay = Narrow(Select(evanescent, Magnitude(turns) * -kTurn, zero));
  return UnitPhasor(Select(evanescent, zero, turns), dtype_) * Apply(Op::kExp, {decay});
}

// exp(i pi x^2 / (wavelength z)) / sqrt(i wavelength z).
Value FreeSpace::FresnelResponse(int axis, int64_t length) const {
  const Value zone = wavelength_ * distance_;
  const Value sign = zone / Magnitude(zone);
  const Value turns = Square(Offsets(axis, length)) / (zone * 2) - sign * 0.125;
  const Value weight = graph_.Parameter(optics_.sampling[axis]) / Root(Magnitude(zone));
  return UnitPhasor(turns, dtype_) * Narrow(weight);
}

// z / r^2 (1 / (2 pi r) - i / wavelength) exp(2 pi i r / wavelength), conjugated going backwards.
Value FreeSpace::AngularResponse(const GridShape& shape) const {
  const Value r_squared =
      Square(Offsets(0, shape[0])) + Square(distance_) + Square(Offsets(1, shape[1]));
  const Value r = Root(r_squared);
  const Value wavenumber = distance_ / Magnitude(distance_) / wavelength_;
  const Value area = graph_.Parameter(optics_.sampling[0] * optics_.sampling[1]);
  const Value weight = area * Magnitude(distance_) / r_squared;
  const Value amplitude =
      Apply(Op::kMakeComplex, {Narrow(weight / (r * kTurn)), Narrow(weight * -wavenumber)});
  return UnitPhasor(r * wavenumber, dtype_) * amplitude;
}

// Matsushima's limit: a steeper ray would cross more than half of the grid.
Value FreeSpace::WithinBandLimit(int axis, Value k) const {
  const double half_extent = static_cast<double>(k.size()) * optics_.sampling[axis] / 2;
  const Value secant = Root(Square(distance_ / graph_.Parameter(half_extent)) + 1);
  return Apply(Op::kLessEqual, {Magnitude(k) * wavelength_ * secant, ConstantLike(k, 1)});
}

Value FreeSpace::Drift(int axis) const { return distance_ * graph_.Parameter(optics_.tilt[axis]); }

Value FreeSpace::Offsets(int axis, int64_t length) const {
  return WrappedRamp(graph_, axis, length, optics_.sampling[axis]) - Drift(axis);
}

Value FreeSpace::Narrow(Value real) const { return Cast(real, plan::RealOf(dtype_)); }

}  // namespace phasor::ops::waves
