#include "ops/waves/transfer.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "plan/elementwise.h"
#include "plan/transforms.h"
#include "plan/views.h"

namespace phasor::ops::waves {
namespace {

bool UsesMethod(const std::vector<Method>& methods, Method method) {
  return std::ranges::find(methods, method) != methods.end();
}

// `gain` for each distance, or 0 where all light is lost.
plan::Value Gains(plan::Graph& graph, double gain, const std::vector<Method>& methods,
                  plan::DType dtype) {
  std::vector<double> gains(std::max<size_t>(methods.size(), 1), gain);
  for (size_t i = 0; i < methods.size(); ++i) {
    if (methods[i] == Method::kLost) gains[i] = 0;
  }
  return Cast(PerDistance(graph, gains), plan::RealOf(dtype));
}

// For each distance, `transfer` or the spectrum of `response` over `axes`.
plan::Value ChooseByMethod(const std::vector<Method>& methods, plan::Value transfer,
                           plan::Value response, const plan::Axes& axes) {
  const plan::Value spectrum = Dft(response, axes, plan::Direction::kForward);
  if (!UsesMethod(methods, Method::kTransfer)) return spectrum;
  std::vector<double> sampled;
  sampled.reserve(methods.size());
  for (const Method method : methods) sampled.push_back(method == Method::kResponse ? 1 : 0);
  return Select(Cast(PerDistance(transfer.graph(), sampled), plan::DType::kBool), spectrum,
                transfer);
}

Factors FresnelFactors(const FreeSpace& space, const Frequencies& k, plan::Value gain,
                       const Boundary& boundary) {
  Factors factors;
  for (const int axis : {0, 1}) {
    plan::Value factor = space.AxisTransfer(axis, k[axis]);
    if (UsesMethod(boundary.methods[axis], Method::kResponse)) {
      const plan::Value response = space.FresnelResponse(axis, boundary.shape[axis]);
      factor = ChooseByMethod(boundary.methods[axis], factor, response, {kRowAxis + axis});
    }
    factors.push_back(Materialize(axis == 0 ? factor * gain : factor));
  }
  return factors;
}

Factors AngularFactors(const FreeSpace& space, const Frequencies& k, plan::Value gain,
                       const Boundary& boundary) {
  Factors factors = {Materialize(space.AxisTransfer(0, k[0]) * gain),
                     Materialize(space.AxisTransfer(1, k[1])), space.AngularTransfer(k)};
  if (!UsesMethod(boundary.methods[0], Method::kResponse)) return factors;
  return {ChooseByMethod(boundary.methods[0], Product(factors),
                         space.AngularResponse(boundary.shape) * gain, {kRowAxis, kColumnAxis})};
}

}  // namespace

Factors TransferFactors(const Optics& optics, const Frequencies& k, plan::DType dtype, double gain,
                        const Boundary& boundary) {
  plan::Graph& graph = k[0].graph();
  const FreeSpace space(graph, optics, dtype);
  const plan::Value gains = Gains(graph, gain, boundary.methods[0], dtype);
  Factors factors = optics.angular_spectrum ? AngularFactors(space, k, gains, boundary)
                                            : FresnelFactors(space, k, gains, boundary);
  if (optics.antialias) factors.push_back(Aperture(k, optics.sampling, dtype));
  return factors;
}

plan::Value Product(const Factors& factors) {
  return std::accumulate(factors.begin() + 1, factors.end(), factors.front(), std::multiplies());
}

}  // namespace phasor::ops::waves
