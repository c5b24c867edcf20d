#ifndef PHASOR_PLAN_DIGIT_DFT_H_
#define PHASOR_PLAN_DIGIT_DFT_H_

#include <functional>
#include <map>
#include <tuple>
#include <utility>

#include "plan/graph.h"

namespace phasor::plan {

// Cooley and Tukey's method: a long, unscaled DFT as a short one for each digit of its index. Each
// line keeps to itself. Values are complex, and as long on `axis` as the product of the digits.
class DigitDft {
 public:
  using ShortDft = std::function<Value(Value value, int axis, Direction direction)>;
  // The tables of twiddles in one graph, by their rows, columns, signed period and dtype.
  using Tables = std::map<std::tuple<int64_t, int64_t, int64_t, DType>, Value>;

  // The digits' radices come most significant first. With only one, nothing is added to `dft`.
  // Borrows `tables`, through which all transforms of a graph share their twiddles.
  DigitDft(Radices digits, ShortDft dft, Tables& tables)
      : digits_(std::move(digits)), dft_(std::move(dft)), tables_(&tables) {}

  const Radices& digits() const { return digits_; }

  Value Transform(Value value, int axis, Direction direction) const;

  // A spectrum of one axis, in the order that Convolve takes.
  Value Scramble(Value spectrum) const;

  // The inverse transform of the forward one times `scrambled`. Nothing is put in order between the
  // two, so that the short DFTs there are along one axis.
  Value Convolve(Value value, int axis, Value scrambled) const;

 private:
  // In these, the digits of `split` have an axis each, from `first` on.
  int LastAxis(int first) const { return first + static_cast<int>(digits_.size()) - 1; }
  Value ReverseDigits(Value split, int first) const;
  Value Twiddle(Value split, int first, int axis, Direction direction) const;
  Value AllButTheLastDigit(Value split, int first, Direction direction) const;

  Radices digits_;
  ShortDft dft_;
  Tables* tables_;
};

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_DIGIT_DFT_H_
