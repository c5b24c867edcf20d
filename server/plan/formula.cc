#include "plan/formula.h"

#include <algorithm>
#include <cstdlib>

namespace phasor::plan {
namespace {

// Sees only the guards that a slice makes.
int64_t EndOfGuard(const std::vector<Term>& terms, int guard, int axis, int64_t extent) {
  if (guard == kNoTerm || terms[guard].kind != Term::Kind::kApply) return extent;
  const auto& args = terms[guard].args;
  if (terms[guard].op == Op::kAnd) {
    return EndOfGuard(terms, args[0], axis, EndOfGuard(terms, args[1], axis, extent));
  }
  if (terms[guard].op != Op::kLess) return extent;
  const Term& place = terms[args[0]];
  const Term& end = terms[args[1]];
  const bool along_axis = place.kind == Term::Kind::kLinear && place.args.size() == 1 &&
                          place.coefficients[0] == 1 && IsIndex(terms[place.args[0]], axis);
  if (!along_axis || end.kind != Term::Kind::kConstant) return extent;
  return std::min(extent, end.constant.integer - place.constant.integer);
}

}  // namespace

std::vector<int> TermsStored(const Formula& formula) {
  std::vector<int> terms;
  for (const Store& store : formula.stores) {
    terms.insert(terms.end(), {store.offset, store.value});
    if (store.guard != kNoTerm) terms.push_back(store.guard);
  }
  return terms;
}

int64_t StrideAlong(const Formula& formula, const Term& load, int axis) {
  const Term& offset = formula.terms[load.args[0]];
  for (size_t i = 0; i < offset.coefficients.size(); ++i) {
    if (IsIndex(formula.terms[offset.args[i]], axis)) return std::abs(offset.coefficients[i]);
  }
  return 0;
}

std::optional<int> DenseAxisBefore(const Formula& formula, const Term& load, int end) {
  for (int axis = 0; axis < end; ++axis) {
    if (StrideAlong(formula, load, axis) == 1) return axis;
  }
  return std::nullopt;
}

int64_t EndOfStores(const Formula& formula, int axis, int64_t extent) {
  int64_t end = 1;
  for (const Store& store : formula.stores) {
    end = std::max(end, EndOfGuard(formula.terms, store.guard, axis, extent));
  }
  return end;
}

int CostOf(const Formula& formula, const std::vector<int>& results) {
  const std::vector<bool> needed = TermsNeededBy(formula.terms, results);
  int cost = 0;
  for (size_t id = 0; id < needed.size(); ++id) {
    const Term& term = formula.terms[id];
    if (needed[id] && term.kind == Term::Kind::kApply) cost += InfoOf(term.op).cost;
  }
  return cost;
}

}  // namespace phasor::plan
