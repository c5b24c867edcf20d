#include "plan/tidy.h"

#include <algorithm>
#include <utility>

namespace phasor::plan {
namespace {

bool UsesOperand(const Term& term) {
  return term.kind == Term::Kind::kLoad || term.kind == Term::Kind::kCheck;
}

void DropUnused(Formula& formula, std::vector<int*> results) {
  for (Store& store : formula.stores) {
    results.insert(results.end(), {&store.offset, &store.value});
    if (store.guard != kNoTerm) results.push_back(&store.guard);
  }
  std::vector<int> roots(results.size());
  std::ranges::transform(results, roots.begin(), [](const int* result) { return *result; });
  const std::vector<bool> used = TermsNeededBy(formula.terms, roots);

  std::vector<Term> terms;
  std::vector<Operand> operands;
  std::vector<int> new_term(used.size());
  std::vector<int> new_slot(formula.operands.size(), -1);
  const auto keep_operand = [&](int& slot) {
    if (new_slot[slot] < 0) {
      new_slot[slot] = static_cast<int>(operands.size());
      operands.push_back(formula.operands[slot]);
    }
    slot = new_slot[slot];
  };
  for (size_t id = 0; id < used.size(); ++id) {
    if (!used[id]) continue;
    new_term[id] = static_cast<int>(terms.size());
    Term& term = terms.emplace_back(std::move(formula.terms[id]));
    for (int& arg : term.args) arg = new_term[arg];
    if (UsesOperand(term)) keep_operand(term.slot);
  }
  for (Store& store : formula.stores) keep_operand(store.operand);
  for (int* result : results) *result = new_term[*result];
  formula.terms = std::move(terms);
  formula.operands = std::move(operands);
}

// The place of an axis' index among a term's arguments, or their count if it has none.
size_t FindAxis(const Formula& formula, const Term& term, int axis) {
  const auto is_axis = [&](int arg) { return IsIndex(formula.terms[arg], axis); };
  return std::ranges::find_if(term.args, is_axis) - term.args.begin();
}

bool StepsAsOne(const Formula& formula, int outer, int64_t inner_extent) {
  return std::ranges::all_of(formula.terms, [&](const Term& term) {
    const auto stride = [&](int axis) {
      const size_t place = FindAxis(formula, term, axis);
      return place < term.args.size() ? term.coefficients[place] : 0;
    };
    return stride(outer) == stride(outer + 1) * inner_extent;
  });
}

void RemoveAxis(Formula& formula, int axis) {
  for (Term& term : formula.terms) {
    const size_t place = FindAxis(formula, term, axis);
    if (place == term.args.size()) continue;
    term.args.erase(term.args.begin() + place);
    term.coefficients.erase(term.coefficients.begin() + place);
  }
  for (Term& term : formula.terms) {
    if (term.kind == Term::Kind::kIndex && term.slot > axis) --term.slot;
  }
}

// Requires that the group's first axis is `first` in the formula.
void MergeAxes(Formula& formula, Shape& group, int first) {
  for (int axis = static_cast<int>(group.size()) - 1; axis >= 0; --axis) {
    const bool has_inner = axis + 1 < std::ssize(group);
    if (group[axis] != 1 && !(has_inner && StepsAsOne(formula, first + axis, group[axis + 1]))) {
      continue;
    }
    if (has_inner) group[axis + 1] *= group[axis];
    group.erase(group.begin() + axis);
    RemoveAxis(formula, first + axis);
  }
}

}  // namespace

void Tidy(Formula& formula, const std::vector<Shape*>& groups, const std::vector<int*>& results) {
  DropUnused(formula, results);
  int first = 0;
  for (Shape* group : groups) {
    MergeAxes(formula, *group, first);
    first += static_cast<int>(group->size());
  }
  DropUnused(formula, results);
}

}  // namespace phasor::plan
