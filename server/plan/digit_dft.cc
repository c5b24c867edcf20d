#include "plan/digit_dft.h"

#include <algorithm>

#include "plan/elementwise.h"
#include "plan/views.h"

namespace phasor::plan {
namespace {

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
    split = dft_(Twiddle(split, axis, digit, Direction::kInverse), digit, Direction::kInverse);
  }
  return Reshape(split, value.shape());
}

Value DigitDft::ReverseDigits(Value split, int first) const {
  Axes order = LastAxes(split.rank(), split.rank());
  std::reverse(order.begin() + first, order.begin() + LastAxis(first) + 1);
  return Transpose(split, std::move(order));
}

// Applies the factors between the DFT along `axis` and those of the later digits. Each of those has
// a table of its own, so that none is as long as a line of three digits.
Value DigitDft::Twiddle(Value split, int first, int axis, Direction direction) const {
  Graph& graph = split.graph();
  const int64_t rows = split.extent(axis);
  int64_t period = direction == Direction::kForward ? -rows : rows;
  for (int later = axis + 1; later <= LastAxis(first); ++later) {
    const int64_t columns = split.extent(later);
    period *= columns;
    const auto [table, is_new] = tables_->try_emplace({rows, columns, period, split.dtype()});
    if (is_new) {
      const Value exponent = Cast(graph.Iota(rows, 1) * graph.Iota(columns), DType::kFloat64);
      table->second = UnitPhasor(exponent / static_cast<double>(period), split.dtype());
    }
    Shape shape(split.rank(), 1);
    shape[axis] = rows;
    shape[later] = columns;
    split = split * Reshape(table->second, std::move(shape));
  }
  return split;
}

// Leaves each frequency where its digit was.
Value DigitDft::AllButTheLastDigit(Value split, int first, Direction direction) const {
  for (int axis = first; axis < LastAxis(first); ++axis) {
    split = Twiddle(dft_(split, axis, direction), first, axis, direction);
  }
  return split;
}

}  // namespace phasor::plan
