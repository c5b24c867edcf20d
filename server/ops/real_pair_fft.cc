#include "ops/operations.h"
#include "ops/spectrum.h"
#include "plan/elementwise.h"
#include "plan/transforms.h"

namespace phasor::ops {
namespace {

absl::StatusOr<plan::Axes> PairAxes(const v1::RealPairFft& pair, const plan::Shape& shape) {
  static constexpr int32_t kLast[] = {-1};
  const absl::Span<const int32_t> given = pair.axes();
  PHASOR_ASSIGN_OR_RETURN(plan::Axes axes,
                          ResolveAxes("real_pair_fft.axes", given.empty() ? kLast : given,
                                      static_cast<int>(shape.size())));
  if (PointsAlong(shape, axes) == 0) {
    return Invalid("real_pair_fft: shape %s has no points along the axes; give at least one",
                   plan::ToString(shape));
  }
  return axes;
}

absl::StatusOr<Outputs> SplitPair(const v1::RealPairFft& pair, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const plan::Value z, context.OnlyInput("real_pair_fft.split", "z"));
  if (pair.norm() != v1::NORM_UNSPECIFIED && pair.norm() != v1::BACKWARD) {
    return Invalid("real_pair_fft.norm is set, but a split keeps the scale of z; leave it unset");
  }
  PHASOR_ASSIGN_OR_RETURN(const plan::DType precision,
                          ResolvePrecision("real_pair_fft.dtype", pair.dtype(), z.dtype()));
  PHASOR_ASSIGN_OR_RETURN(const plan::Axes axes, PairAxes(pair, z.shape()));
  const auto [a, b] = plan::SeparateSpectra(plan::Cast(z, precision), axes);
  return Outputs{{"a", a}, {"b", b}};
}

}  // namespace

absl::StatusOr<Outputs> LowerRealPairFft(const v1::RealPairFft& pair, const Context& context) {
  if (pair.split()) return SplitPair(pair, context);
  PHASOR_ASSIGN_OR_RETURN(const auto inputs, context.Bind("real_pair_fft", {"a", "b"}));
  const plan::Value a = *inputs[0];
  const plan::Value b = *inputs[1];
  if (plan::IsComplex(a.dtype()) || plan::IsComplex(b.dtype())) {
    return Invalid("real_pair_fft: a is %s and b is %s; give real arrays, or use fft",
                   plan::NameOf(a.dtype()), plan::NameOf(b.dtype()));
  }
  if (a.shape() != b.shape()) {
    return Invalid("real_pair_fft: a has shape %s but b has %s; give arrays of one shape",
                   plan::ToString(a.shape()), plan::ToString(b.shape()));
  }
  const plan::DType wider = plan::IsSingle(a.dtype()) ? b.dtype() : a.dtype();
  PHASOR_ASSIGN_OR_RETURN(const plan::DType precision,
                          ResolvePrecision("real_pair_fft.dtype", pair.dtype(), wider));
  PHASOR_ASSIGN_OR_RETURN(const plan::Axes axes, PairAxes(pair, a.shape()));
  PHASOR_ASSIGN_OR_RETURN(const double factor,
                          NormFactor("real_pair_fft.norm", pair.norm(), /*inverse=*/false,
                                     PointsAlong(a.shape(), axes)));
  // Packed as a + ib, the smaller array would inherit the larger one's rounding errors and NaNs.
  const auto spectrum = [&](plan::Value signal) {
    return Rescale(plan::RealToFullDft(plan::Cast(signal, plan::RealOf(precision)), axes), factor);
  };
  return Outputs{{"a", spectrum(a)}, {"b", spectrum(b)}};
}

}  // namespace phasor::ops
