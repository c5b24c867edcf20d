#include "plan/formula.h"

#include <cstdlib>

namespace phasor::plan {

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
    const Term& index = formula.terms[offset.args[i]];
    if (index.kind == Term::Kind::kIndex && index.slot == axis)
      return std::abs(offset.coefficients[i]);
  }
  return 0;
}

std::optional<int> DenseAxisBefore(const Formula& formula, const Term& load, int end) {
  for (int axis = 0; axis < end; ++axis) {
    if (StrideAlong(formula, load, axis) == 1) return axis;
  }
  return std::nullopt;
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
