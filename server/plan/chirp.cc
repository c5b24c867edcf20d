#include "plan/chirp.h"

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
  int64_t padded = RoundUp(length + count - 1, kWarp);
  while (!HasNoFactorAbove(padded, 7)) padded += kWarp;
  return padded;
}

Chirp::Chirp(Graph& graph, const Spec& spec)
    : spec_(spec), chirp_(Materialize(ChirpAt(graph.Iota(spec.length), spec, spec.dtype))) {
  const int64_t padded = spec.Padded();
  const Value place = graph.Iota(padded);
  const Value is_ahead = Apply(Op::kLess, {place, graph.Integer(spec.count)});
  const Value lag = Select(is_ahead, place, graph.Integer(padded) - place);
  const Value spectrum =
      Dft(conj(ChirpAt(lag, spec, DType::kComplex128)), {0}, Direction::kForward);
  filter_ = Materialize(Cast(spectrum / static_cast<double>(padded), spec.dtype));
}

Value Chirp::Transform(Value value, int axis,
                       absl::FunctionRef<Value(Value, Direction)> dft) const {
  const auto along_axis = [&](Value table) {
    Shape shape(value.rank() - axis, 1);
    shape[0] = table.size();
    return Reshape(table, shape);
  };
  const Value padded = Pad(value * along_axis(chirp_), axis, 0, filter_.size());
  const Value sums =
      dft(dft(padded, Direction::kForward) * along_axis(filter_), Direction::kInverse);
  return Slice(sums, axis, 0, spec_.count) * along_axis(Slice(chirp_, 0, 0, spec_.count));
}

}  // namespace phasor::plan
