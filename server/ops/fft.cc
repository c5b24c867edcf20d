#include <algorithm>

#include "ops/operations.h"
#include "ops/spectrum.h"
#include "plan/elementwise.h"
#include "plan/transforms.h"
#include "plan/views.h"

namespace phasor::ops {
namespace {

absl::StatusOr<plan::Axes> FftAxes(const v1::Fft& fft, int rank) {
  if (fft.axes().empty()) {
    const int count = std::max(fft.lengths_size(), 1);
    if (count <= rank) return plan::LastAxes(count, rank);
    if (rank == 0) return Invalid("fft: the input is a scalar; give it at least one axis");
    return Invalid("fft.lengths has %d entries but the input has rank %d; give fewer", count, rank);
  }
  if (!fft.lengths().empty() && fft.lengths_size() != fft.axes_size()) {
    return Invalid("fft.lengths has %d entries but fft.axes has %d; give one length for each axis",
                   fft.lengths_size(), fft.axes_size());
  }
  return ResolveAxes("fft.axes", fft.axes(), rank);
}

// The shape on the signal's side of the transform, where no axis is halved.
absl::StatusOr<plan::Shape> SignalShape(const v1::Fft& fft, const plan::Axes& axes,
                                        plan::Shape shape) {
  for (int i = 0; i < axes.size(); ++i) {
    int64_t& extent = shape[axes[i]];
    const int64_t asked = fft.lengths().empty() ? -1 : fft.lengths(i);
    if (asked == 0 || asked < -1) {
      return Invalid("fft.lengths[%d] is %d; use 1 or more, or -1 for the whole axis", i, asked);
    }
    const bool is_half = fft.real() && fft.inverse() && axes[i] == axes.back();
    const int64_t whole = is_half && fft.lengths().empty() ? 2 * (extent - 1) : extent;
    if (asked == -1 && whole < 1) {
      return Invalid("fft: axis %d has extent %d, which leaves no points; give fft.lengths",
                     axes[i], extent);
    }
    extent = asked == -1 ? whole : asked;
  }
  PHASOR_RETURN_IF_ERROR(CheckShape("fft.lengths", shape));
  return shape;
}

// Crops before it pads, so that nothing in between is larger than both ends.
plan::Value ResizeTo(plan::Value value, const plan::Axes& axes, const plan::Shape& shape) {
  for (const int axis : axes) {
    if (value.extent(axis) > shape[axis]) value = plan::Resize(value, axis, shape[axis]);
  }
  for (const int axis : axes) {
    if (value.extent(axis) < shape[axis]) value = plan::Resize(value, axis, shape[axis]);
  }
  return value;
}

plan::Value ForwardFft(plan::Value input, const plan::Axes& axes, const plan::Shape& shape,
                       plan::DType precision, bool real) {
  const plan::Value signal = ResizeTo(input, axes, shape);
  if (plan::IsComplex(signal.dtype())) {
    return plan::Dft(plan::Cast(signal, precision), axes, plan::Direction::kForward);
  }
  const plan::Value floats = plan::Cast(signal, plan::RealOf(precision));
  return real ? plan::RealToHalfDft(floats, axes) : plan::RealToFullDft(floats, axes);
}

plan::Value InverseFft(plan::Value input, const plan::Axes& axes, plan::Shape shape,
                       plan::DType precision, bool real) {
  const int64_t length = shape[axes.back()];
  if (real) shape[axes.back()] = length / 2 + 1;
  const plan::Value spectrum = plan::Cast(ResizeTo(input, axes, shape), precision);
  return real ? plan::HalfToRealDft(spectrum, axes, length)
              : plan::Dft(spectrum, axes, plan::Direction::kInverse);
}

}  // namespace

absl::StatusOr<Outputs> LowerFft(const v1::Fft& fft, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(plan::Value value, context.OnlyInput("fft"));
  if (fft.real() && !fft.inverse() && plan::IsComplex(value.dtype())) {
    return Invalid("fft.real needs a real input, but it is %s; drop `real`, or add `inverse`",
                   plan::NameOf(value.dtype()));
  }
  PHASOR_ASSIGN_OR_RETURN(const plan::DType precision,
                          ResolvePrecision("fft.dtype", fft.dtype(), value.dtype()));
  PHASOR_ASSIGN_OR_RETURN(const plan::Axes axes, FftAxes(fft, value.rank()));
  PHASOR_ASSIGN_OR_RETURN(const plan::Shape shape, SignalShape(fft, axes, value.shape()));
  PHASOR_ASSIGN_OR_RETURN(const double factor, NormFactor("fft.norm", fft.norm(), fft.inverse(),
                                                          PointsAlong(shape, axes)));

  const size_t whole_axes = axes.size() - (fft.real() ? 1 : 0);
  const absl::Span<const int> centred(axes.data(), fft.shift() ? whole_axes : 0);
  if (fft.inverse()) {
    value = FftShift(value, centred, /*inverse=*/true);
    value = InverseFft(value, axes, shape, precision, fft.real());
  } else {
    value = FftShift(ForwardFft(value, axes, shape, precision, fft.real()), centred);
  }
  return SingleOutput(Rescale(value, factor));
}

}  // namespace phasor::ops
