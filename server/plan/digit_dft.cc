#include "plan/digit_dft.h"

#include <algorithm>

#include "plan/elementwise.h"
#include "plan/views.h"

namespace phasor::plan {
namespace {

// A larger table of twiddles takes longer to read than to compute afresh for each line.
constexpr int64_t kMostTabled = 1 << 21;

Value SplitAxis(Value value, int axis, const Radices& digits) {
  Shape shape = value.shape();
  shape.insert(shape.erase(shape.begin() + axis), digits.begin(), digits.end());
  return Reshape(value, std::move(shape));
}

}  // namespace

Value DigitDft::Transform(Value value, int axis, Direction direction) const {
  const Value split = AllButTheLastDigit(SplitAxis(value, axis, digits_), axis, direction);
  return Reshape(dft_(ReverseDigits(split, axis), axis, direction), value.shape());
}

Value DigitDft::Scramble(Value spectrum) const {
  const Value split = SplitAxis(spectrum, 0, {digits_.rbegin(), digits_.rend()});
  return Reshape(ReverseDigits(split, 0), spectrum.shape());
}

Value DigitDft::Convolve(Value value, int axis, Value scrambled) const {
  Shape filter_shape(digits_.begin(), digits_.end());
  filter_shape.insert(filter_shape.end(), value.rank() - 1 - axis, 1);
  const int last = LastAxis(axis);
  Value split = AllButTheLastDigit(SplitAxis(value, axis, digits_), axis, Direction::kForward);
  split = dft_(split, last, Direction::kForward) * Reshape(scrambled, std::move(filter_shape));
  split = dft_(split, last, Direction::kInverse);
  for (int digit = last - 1; digit >= axis; --digit) {
    split = split * Twiddles(split, axis, digit, Direction::kInverse);
    split = dft_(split, digit, Direction::kInverse);
  }
  return Reshape(split, value.shape());
}

Value DigitDft::ReverseDigits(Value split, int first) const {
  Axes order = LastAxes(split.rank(), split.rank());
  std::reverse(order.begin() + first, order.begin() + LastAxis(first) + 1);
  return Transpose(split, std::move(order));
}

// The factors between the DFT along `axis` and those of the digits after it.
Value DigitDft::Twiddles(Value split, int first, int axis, Direction direction) const {
  Shape later(digits_.begin() + (axis - first) + 1, digits_.end());
  later.insert(later.end(), split.rank() - 1 - LastAxis(first), 1);
  const Value place = Reshape(split.graph().Iota(ElementCount(later)), later);
  Value exponent = IotaAlong(split, axis, split.extent(axis)) * place;
  const int64_t length = exponent.size();
  if (length > kMostTabled) exponent = Broadcast(exponent, split.shape());
  const auto period = static_cast<double>(direction == Direction::kForward ? -length : length);
  return UnitPhasor(Cast(exponent, DType::kFloat64) / period, split.dtype());
}

// Leaves each frequency where its digit was.
Value DigitDft::AllButTheLastDigit(Value split, int first, Direction direction) const {
  for (int axis = first; axis < LastAxis(first); ++axis) {
    const Value twiddles = Twiddles(split, first, axis, direction);
    split = dft_(split, axis, direction) * twiddles;
  }
  return split;
}

}  // namespace phasor::plan
