#include "plan/transforms.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "plan/elementwise.h"
#include "plan/views.h"

namespace phasor::plan {
namespace {

// BalancedFactors, if there can be `count` of them from `least` to `most`.
std::optional<Radices> Split(int64_t length, int count, int least, int most, int largest) {
  const auto allowed = [&](int factor) {
    return factor <= largest || !HasNoFactorAbove(factor, factor - 1);
  };
  const double mean = std::pow(static_cast<double>(length), 1.0 / count);
  if (mean > most + 0.5) return std::nullopt;
  if (count == 1) {
    const int factor = static_cast<int>(length);
    return allowed(factor) ? std::optional(Radices{factor}) : std::nullopt;
  }
  std::optional<Radices> best;
  for (auto factor = static_cast<int>(std::lround(mean)); factor >= least; --factor) {
    if (length % factor != 0 || !allowed(factor)) continue;
    std::optional<Radices> rest = Split(length / factor, count - 1, factor, most, largest);
    if (!rest || rest->front() < factor) continue;
    most = rest->back() - 1;
    rest->insert(rest->begin(), factor);
    best = std::move(rest);
  }
  return best;
}

}  // namespace

Value Dft(Value value, Axes axes, Direction direction) {
  axes.erase(std::remove_if(axes.begin(), axes.end(), [&](int a) { return value.extent(a) == 1; }),
             axes.end());
  if (axes.empty()) return value;
  std::ranges::sort(axes);
  return value.graph().Add(
      {node::Dft{std::move(axes), direction, DftKind::kComplex}, value.node().spec, {value.id()}});
}

Value RealToHalfDft(Value value, Axes axes) {
  ArraySpec spec = {ComplexOf(value.dtype()), value.shape()};
  spec.shape[axes.back()] = spec.shape[axes.back()] / 2 + 1;
  return value.graph().Add({node::Dft{std::move(axes), Direction::kForward, DftKind::kRealToHalf},
                            std::move(spec),
                            {value.id()}});
}

Value HalfToRealDft(Value value, Axes axes, int64_t length) {
  Graph& graph = value.graph();
  const int axis = axes.back();
  axes.pop_back();
  value = Dft(value, std::move(axes), Direction::kInverse);

  const Value k = IotaAlong(value, axis, value.extent(axis));
  const Value own_mirror = Apply(Op::kEqual, {k * 2 % graph.Integer(length), graph.Integer(0)});
  value = Select(own_mirror, Cast(Apply(Op::kReal, {value}), value.dtype()), value);

  ArraySpec spec = {RealOf(value.dtype()), value.shape()};
  spec.shape[axis] = length;
  return graph.Add({node::Dft{{axis}, Direction::kInverse, DftKind::kHalfToReal},
                    std::move(spec),
                    {value.id()}});
}

Value RealToFullDft(Value value, Axes axes) {
  std::ranges::sort(axes);
  return value.graph().Add({node::RealToFullDft{std::move(axes)},
                            {ComplexOf(value.dtype()), value.shape()},
                            {value.id()}});
}

SpectrumPair SeparateSpectra(Value z, const Axes& axes) {
  const Value half = z * 0.5;
  const Value mirrored = conj(Reflect(z, axes)) * 0.5;
  const Value b_times_i = half - mirrored;
  const Value b_real = Apply(Op::kImag, {b_times_i});
  return {half + mirrored, Apply(Op::kMakeComplex, {b_real, -Apply(Op::kReal, {b_times_i})})};
}

Value Kronecker(Value value, Radices radices, Direction direction) {
  if (radices.empty()) return value;
  return value.graph().Add(
      {node::Kronecker{std::move(radices), direction}, value.node().spec, {value.id()}});
}

bool HasNoFactorAbove(int64_t length, int limit) {
  for (int factor = 2; factor <= limit; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
}

Radices BalancedFactors(int64_t length, int largest) {
  std::optional<Radices> factors;
  const int most = std::max(largest, kMaxKroneckerRadix);
  for (int count = 1; !factors; ++count) factors = Split(length, count, 2, most, largest);
  return *std::move(factors);
}

std::vector<Radices> GroupDigits(Radices digits, int64_t limit) {
  std::vector<Radices> groups;
  for (int64_t product = limit; !digits.empty(); digits.pop_back()) {
    if (product * digits.back() > limit) {
      groups.emplace_back();
      product = 1;
    }
    product *= digits.back();
    groups.back().insert(groups.back().begin(), digits.back());
  }
  return groups;
}

}  // namespace phasor::plan
