#include "ops/exact_spectrum.h"

#include <cstdint>
#include <limits>
#include <optional>

#include "absl/strings/str_format.h"
#include "ops/arrays.h"
#include "ops/spectrum.h"
#include "plan/elementwise.h"
#include "plan/reductions.h"
#include "plan/transforms.h"
#include "plan/views.h"

namespace phasor::ops {
namespace {

// The greatest magnitude that an element may have, going by its dtype alone.
int64_t GreatestMagnitude(plan::DType dtype) {
  switch (dtype) {
    case plan::DType::kBool:
      return 1;
    case plan::DType::kUint8:
      return std::numeric_limits<uint8_t>::max();
    case plan::DType::kInt32:
      return int64_t{1} << 31;
    default:
      return std::numeric_limits<int64_t>::max();
  }
}

// A type for sums of `length` terms, none greater than `magnitude`.
plan::DType SumType(int64_t magnitude, int64_t length, bool wide) {
  const bool fits = magnitude <= std::numeric_limits<int32_t>::max() / length;
  return fits && !wide ? plan::DType::kInt32 : plan::DType::kInt64;
}

plan::Value WalshSpectrum(plan::Value values, plan::DType dtype, int digits) {
  values = plan::Cast(values, dtype);
  if (digits == 0) return values;
  return plan::Kronecker(values, plan::Radices(digits, 2), plan::Direction::kForward);
}

// result[a, u, b, j] = sum over x of counts[a, x, b, (j + u x) mod p], as int64: to multiply by a
// root of unity is to rotate the counts. The inverse has -x for x.
plan::Value TransformDigit(plan::Value counts, plan::Direction direction) {
  constexpr int64_t kMostUnrolled = 7;
  plan::Graph& graph = counts.graph();
  const int64_t p = counts.extent(1);
  const auto term = [&](plan::Value x) {
    const plan::Value u = graph.Iota(p, 2);
    const plan::Value turn = direction == plan::Direction::kForward ? u : graph.Integer(p) - u;
    const plan::Value j = (graph.Iota(p) + turn * x) % graph.Integer(p);
    const plan::Value a = graph.Iota(counts.extent(0), 3);
    const plan::Value b = graph.Iota(counts.extent(2), 1);
    return plan::Cast(plan::Gather(counts, {a, x, b, j}), plan::DType::kInt64);
  };
  if (p > kMostUnrolled) return plan::Reduce(term(graph.Iota(p, 4)), plan::Reduction::kSum, {0});
  plan::Value sum = term(graph.Integer(0));
  for (int64_t x = 1; x < p; ++x) sum = sum + term(graph.Integer(x));
  return sum;
}

// Takes and gives counts [..., length, radix].
plan::Value TransformCounts(plan::Value counts, plan::DType dtype,
                            const ExactTransform& transform) {
  const plan::Shape shape = counts.shape();
  const int64_t p = transform.radix;
  const int64_t points = counts.size() / p;
  counts = plan::Cast(counts, dtype);
  for (int64_t stride = 1; stride < shape[shape.size() - 2]; stride *= p) {
    counts = plan::Reshape(plan::Materialize(counts), {points / p / stride, p, stride, p});
    counts = plan::Cast(TransformDigit(counts, transform.direction), dtype);
  }
  return plan::Reshape(counts, shape);
}

plan::Value WithLastAxis(plan::Value value) {
  plan::Shape shape = value.shape();
  shape.push_back(1);
  return plan::Reshape(value, shape);
}

// Whether a transform in double precision lands well within a half of every count.
bool RoundsSafely(const ExactTransform& transform, int64_t magnitude, int64_t length) {
  return transform.radix == 3 && length > 1 && magnitude <= (int64_t{1} << 40) / length;
}

// Three counts follow from their total and W, as (total + 2 Re(W w^-j)) / 3, and W takes many
// digits in each pass over memory. Without a `total`, it is W(0).
plan::Value TernaryCounts(plan::Value z, std::optional<int64_t> total, plan::DType dtype,
                          const ExactTransform& transform) {
  const plan::Value w =
      WithLastAxis(plan::Kronecker(z, plan::Radices(transform.digits, 3), transform.direction));
  const plan::Value roots = RootsOfUnity(z.graph().Iota(3), 3, z.dtype());
  const auto real = [](plan::Value value) { return plan::Apply(plan::Op::kReal, {value}); };
  const plan::Value excess = real(w * plan::conj(roots)) * 2;
  const plan::Value triple = total ? excess + static_cast<double>(*total)
                                   : excess + real(plan::Slice(w, z.rank() - 1, 0, 1));
  return plan::Cast(plan::Apply(plan::Op::kRint, {triple * (1.0 / 3)}), dtype);
}

}  // namespace

plan::Value ExactSpectrumOfPhases(plan::Value truth, const ExactTransform& transform) {
  const plan::DType dtype = SumType(1, truth.extent(-1), transform.wide);
  if (transform.radix == 2) return WalshSpectrum(truth * -2 + 1, dtype, transform.digits);
  if (RoundsSafely(transform, 1, truth.extent(-1))) {
    return TernaryCounts(RootsOfUnity(truth, 3, plan::DType::kComplex128), truth.extent(-1), dtype,
                         transform);
  }
  const plan::Value j = truth.graph().Iota(transform.radix);
  return TransformCounts(plan::Apply(plan::Op::kEqual, {WithLastAxis(truth), j}), dtype, transform);
}

plan::Value ExactSpectrumOfValues(plan::Value values, const ExactTransform& transform) {
  const int64_t length = values.extent(-1);
  const int64_t magnitude = GreatestMagnitude(values.dtype());
  const int64_t limit = std::numeric_limits<int64_t>::max() / length;
  if (magnitude > limit || plan::IsInexact(values.dtype())) {
    values = CheckedIntegers(
        values, -limit, limit,
        absl::StrFormat("chrestenson.exact: the input holds $0; use whole numbers of magnitude at "
                        "most %d, so that sums of %d cannot overflow int64",
                        limit, length));
  }
  const plan::DType dtype = SumType(magnitude, length, transform.wide);
  if (transform.radix == 2) return WalshSpectrum(values, dtype, transform.digits);
  if (RoundsSafely(transform, magnitude, length)) {
    return TernaryCounts(plan::Cast(values, plan::DType::kComplex128), std::nullopt, dtype,
                         transform);
  }
  const plan::Value counts = plan::Pad(WithLastAxis(values), values.rank(), 0, transform.radix);
  return TransformCounts(counts, dtype, transform);
}

}  // namespace phasor::ops
