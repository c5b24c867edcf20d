#include "plan/formula_builder.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "plan/key_writer.h"

namespace phasor::plan {

using Kind = Term::Kind;

int FormulaBuilder::Intern(Term term) {
  const auto [entry, added] =
      interned_.try_emplace(MakeKey(term.kind, term.dtype, term.op, term.slot, term.constant,
                                    term.args, term.coefficients),
                            formula_.terms.size());
  if (added) {
    ranges_.push_back(RangeOf(term, domain_, ranges_));
    formula_.terms.push_back(std::move(term));
  }
  return entry->second;
}

Index FormulaBuilder::Point() {
  Index point;
  for (int axis = 0; axis < std::ssize(domain_); ++axis) {
    point.push_back(domain_[axis] == 1
                        ? Integer(0)
                        : Affine(Intern({.kind = Kind::kIndex, .slot = axis}), 1, 0));
  }
  return point;
}

int FormulaBuilder::Constant(Scalar value, DType dtype) {
  return Intern({.kind = Kind::kConstant, .dtype = dtype, .constant = value});
}

int FormulaBuilder::Apply(Op op, DType dtype, absl::Span<const int> args) {
  if (const std::optional<int> folded = AsIndexArithmetic(op, args)) return *folded;
  return Intern(
      {.kind = Kind::kApply, .dtype = dtype, .op = op, .args = {args.begin(), args.end()}});
}

int FormulaBuilder::Carried(int link, DType dtype) {
  return Intern({.kind = Kind::kCarried, .dtype = dtype, .slot = link});
}

int FormulaBuilder::Check(Operand faults, int value, int valid, int guard) {
  const DType dtype = formula_.terms[value].dtype;
  if (guard != kNoTerm) {
    value = Apply(Op::kSelect, dtype, {guard, value, Constant({}, dtype)});
    valid = Apply(Op::kOr, DType::kBool, {valid, Apply(Op::kNot, DType::kBool, {guard})});
  }
  std::vector<Operand>& operands = formula_.operands;
  const int slot = static_cast<int>(std::ranges::find(operands, faults) - operands.begin());
  if (slot == std::ssize(operands)) operands.push_back(faults);
  return Intern({.kind = Kind::kCheck, .dtype = dtype, .slot = slot, .args = {value, valid}});
}

// Returns an operand's slot and the offset from its start. The constant part of the offset goes
// into the start, but close neighbours share an operand so that a kernel can read them together.
std::pair<int, int> FormulaBuilder::Locate(Operand operand, int offset) {
  constexpr int64_t kClose = 16;
  Sum sum;
  Accumulate(sum, offset, 1);
  operand.start += sum.constant;
  std::vector<Operand>& operands = formula_.operands;
  const auto close = std::ranges::find_if(operands, [&](const Operand& other) {
    return other.buffer == operand.buffer && other.dtype == operand.dtype &&
           std::abs(other.start - operand.start) < kClose;
  });
  const int slot = static_cast<int>(close - operands.begin());
  if (close == operands.end()) operands.push_back(operand);
  sum.constant = operand.start - operands[slot].start;
  return {slot, Linear(std::move(sum))};
}

int FormulaBuilder::Load(Operand operand, int offset, int guard) {
  const auto [slot, from_start] = Locate(operand, offset);
  Term load = {.kind = Kind::kLoad, .dtype = operand.dtype, .slot = slot, .args = {from_start}};
  if (guard != kNoTerm) load.args.push_back(guard);
  return Intern(load);
}

void FormulaBuilder::Store(Operand operand, int offset, int value, int guard) {
  const auto [slot, from_start] = Locate(operand, offset);
  formula_.stores.push_back({slot, from_start, value, guard});
}

int FormulaBuilder::AndWithin(int guard, int x, int64_t end) {
  const auto require = [&](Op op, int a, int b) {
    const int holds = Apply(op, DType::kBool, {a, b});
    guard = guard == kNoTerm ? holds : Apply(Op::kAnd, DType::kBool, {guard, holds});
  };
  if (ranges_[x].low < 0) require(Op::kLessEqual, Integer(0), x);
  if (ranges_[x].high >= end) require(Op::kLess, x, Integer(end));
  return guard;
}

}  // namespace phasor::plan
