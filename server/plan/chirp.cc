#include "plan/chirp.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "plan/elementwise.h"
#include "plan/transforms.h"
#include "plan/views.h"

// Since 2 j k = j^2 + k^2 - (k - j)^2, X[k] = c[k] sum of x[j] c[j] conj(c[k - j]), where
// c[j] = exp(-i pi j^2 / n) for a forward transform.
namespace phasor::plan {
namespace {

// The angle is reduced in integers, so it is exact however long the line.
Value ChirpAt(Value j, const Chirp::Spec& spec, DType dtype) {
  const int64_t period = 2 * spec.length;
  const Value residue = Cast(j * j % j.graph().Integer(period), DType::kFloat64);
  const double sign = spec.direction == Direction::kForward ? -1 : 1;
  return UnitPhasor(residue / (sign * static_cast<double>(period)), dtype);
}

}  // namespace

int64_t Chirp::Spec::Padded() const {
  constexpr int kWarp = 32;
  const auto warps = static_cast<uint64_t>(CeilDivide(length + count - 1, kWarp));
  uint64_t best = std::bit_ceil(warps);
  for (uint64_t sevens = 1; sevens < best; sevens *= 7) {
    for (uint64_t fives = sevens; fives < best; fives *= 5) {
      for (uint64_t odd = fives; odd < best; odd *= 3) {
        best = std::min(best, odd * std::bit_ceil((warps + odd - 1) / odd));
      }
    }
  }
  return static_cast<int64_t>(best) * kWarp;
}

Chirp::Chirp(Graph& graph, const Spec& spec, DigitDft dft)
    : spec_(spec),
      dft_(std::move(dft)),
      chirp_(Materialize(ChirpAt(graph.Iota(spec.length), spec, spec.dtype))) {
  const int64_t padded = spec.Padded();
  const Value place = graph.Iota(padded);
  const Value is_ahead = Apply(Op::kLess, {place, graph.Integer(spec.count)});
  const Value lag = Select(is_ahead, place, graph.Integer(padded) - place);
  const Value spectrum =
      Dft(conj(ChirpAt(lag, spec, DType::kComplex128)), {0}, Direction::kForward);
  filter_ = Materialize(Cast(dft_.Scramble(spectrum) / static_cast<double>(padded), spec.dtype));
}

Value Chirp::Transform(Value value, int axis) const {
  Shape along_axis(value.rank() - axis, 1);
  along_axis[0] = spec_.length;
  const Value chirp = Reshape(chirp_, std::move(along_axis));
  const Value sums = dft_.Convolve(Pad(value * chirp, axis, 0, filter_.size()), axis, filter_);
  return Slice(sums, axis, 0, spec_.count) * Slice(chirp, 0, 0, spec_.count);
}

}  // namespace phasor::plan
