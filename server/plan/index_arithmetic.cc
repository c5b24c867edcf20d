// The part of FormulaBuilder that simplifies sums, quotients and remainders of indices.

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "plan/formula_builder.h"

namespace phasor::plan {

void FormulaBuilder::Accumulate(Sum& sum, int term, int64_t factor) const {
  const Term& addend = formula_.terms[term];
  if (addend.kind == Term::Kind::kConstant || addend.kind == Term::Kind::kLinear) {
    sum.constant += factor * addend.constant.integer;
    for (size_t i = 0; i < addend.args.size(); ++i) {
      sum.coefficients[addend.args[i]] += factor * addend.coefficients[i];
    }
  } else {
    sum.coefficients[term] += factor;
  }
}

// Replaces one k (x % n) + k n (x / n) by k x, and returns whether there was one.
bool FormulaBuilder::Recombine(Sum& sum) const {
  for (const auto& [remainder, factor] : sum.coefficients) {
    const Term& low = formula_.terms[remainder];
    if (low.kind != Term::Kind::kRemainder || factor == 0) continue;
    const int64_t n = low.constant.integer;
    for (auto& [quotient, high_factor] : sum.coefficients) {
      const Term& high = formula_.terms[quotient];
      if (high.kind == Term::Kind::kQuotient && high.args == low.args &&
          high.constant.integer == n && high_factor % n == 0 && high_factor / n == factor) {
        high_factor = 0;
        Accumulate(sum, low.args[0], std::exchange(sum.coefficients[remainder], 0));
        return true;
      }
    }
  }
  return false;
}

int FormulaBuilder::Linear(Sum sum) {
  while (Recombine(sum)) {
  }
  Term linear = {.kind = Term::Kind::kLinear, .constant = {.integer = sum.constant}};
  for (const auto& [term, coefficient] : sum.coefficients) {
    if (coefficient == 0) continue;
    linear.args.push_back(term);
    linear.coefficients.push_back(coefficient);
  }
  if (linear.args.empty()) return Integer(sum.constant);
  const bool is_its_term = linear.args.size() == 1 && linear.coefficients[0] == 1 &&
                           sum.constant == 0 &&
                           formula_.terms[linear.args[0]].kind != Term::Kind::kIndex;
  return is_its_term ? linear.args[0] : Intern(std::move(linear));
}

int FormulaBuilder::Affine(int x, int64_t factor, int64_t constant) {
  Sum sum = {.constant = constant};
  Accumulate(sum, x, factor);
  return Linear(std::move(sum));
}

int FormulaBuilder::Add(int x, int y, int64_t factor_of_y) {
  Sum sum;
  Accumulate(sum, x, 1);
  Accumulate(sum, y, factor_of_y);
  return Linear(std::move(sum));
}

FormulaBuilder::Division FormulaBuilder::Divide(int x, int64_t divisor) {
  Sum rest;
  Accumulate(rest, x, 1);
  Sum whole = {.constant = rest.constant / divisor - (rest.constant % divisor < 0 ? 1 : 0)};
  rest.constant -= whole.constant * divisor;
  for (auto& [term, coefficient] : rest.coefficients) {
    if (coefficient % divisor == 0)
      whole.coefficients[term] = std::exchange(coefficient, 0) / divisor;
  }
  const Division division = {Linear(std::move(whole)), Linear(std::move(rest))};
  return ranges_[division.rest].low >= 0 ? division : Division{Integer(0), x};
}

int FormulaBuilder::Quotient(int x, int64_t divisor) {
  const auto [whole, rest] = Divide(x, divisor);
  if (ranges_[rest].Within(0, divisor - 1)) return whole;
  const int more =
      Intern({.kind = Term::Kind::kQuotient, .constant = {.integer = divisor}, .args = {rest}});
  return Add(whole, more, 1);
}

int FormulaBuilder::Remainder(int x, int64_t divisor) {
  const int rest = Divide(x, divisor).rest;
  if (ranges_[rest].Within(0, divisor - 1)) return rest;
  return Intern({.kind = Term::Kind::kRemainder, .constant = {.integer = divisor}, .args = {rest}});
}

int FormulaBuilder::Flatten(const Index& index, const Shape& shape) {
  // From the outermost axis inwards, which undoes Unflatten one division at a time.
  int offset = Integer(0);
  for (size_t axis = 0; axis < shape.size(); ++axis) offset = Add(index[axis], offset, shape[axis]);
  return offset;
}

Index FormulaBuilder::Unflatten(int offset, const Shape& shape) {
  Index index(shape.size());
  for (int axis = static_cast<int>(shape.size()) - 1; axis > 0; --axis) {
    index[axis] = Remainder(offset, shape[axis]);
    offset = Quotient(offset, shape[axis]);
  }
  if (!index.empty()) index[0] = offset;
  return index;
}

Index FormulaBuilder::Reindex(const Index& index, const Shape& from, const Shape& to) {
  // Runs of axes with equal products map to each other, whatever the other axes do.
  Index result;
  size_t source = 0;
  while (result.size() < to.size()) {
    Index run;
    Shape run_from;
    Shape run_to = {to[result.size()]};
    while (ElementCount(run_from) != ElementCount(run_to)) {
      if (ElementCount(run_from) > ElementCount(run_to)) {
        run_to.push_back(to[result.size() + run_to.size()]);
        continue;
      }
      if (from[source] > 1) {
        run.push_back(index[source]);
        run_from.push_back(from[source]);
      }
      ++source;
    }
    for (const int i : Unflatten(Flatten(run, run_from), run_to)) result.push_back(i);
  }
  return result;
}

// A graph's own int64 arithmetic counts as index arithmetic only while it cannot wrap round.
std::optional<int> FormulaBuilder::AsIndexArithmetic(Op op, absl::Span<const int> args) {
  constexpr int64_t kSmall = int64_t{1} << 46;
  if (args.size() != 2) return std::nullopt;
  int x = args[0];
  int y = args[1];
  if (std::max(ranges_[x].magnitude(), ranges_[y].magnitude()) > kSmall) return std::nullopt;
  if (op == Op::kAdd || op == Op::kSubtract) return Add(x, y, op == Op::kAdd ? 1 : -1);

  const auto is_constant = [&](int id) { return formula_.terms[id].kind == Term::Kind::kConstant; };
  if (op == Op::kMultiply && is_constant(x)) std::swap(x, y);
  if (!is_constant(y)) return std::nullopt;
  const int64_t constant = ranges_[y].low;
  if (op == Op::kMultiply && std::abs(constant) <= kSmall / (ranges_[x].magnitude() + 1)) {
    return Affine(x, constant, 0);
  }
  if (constant <= 0 || ranges_[x].low < 0) return std::nullopt;
  if (op == Op::kFloorDivide) return Quotient(x, constant);
  if (op == Op::kModulo) return Remainder(x, constant);
  return std::nullopt;
}

}  // namespace phasor::plan
