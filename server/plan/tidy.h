#ifndef PHASOR_PLAN_TIDY_H_
#define PHASOR_PLAN_TIDY_H_

#include <vector>

#include "plan/formula.h"

namespace phasor::plan {

// Drops the terms and operands that neither a store nor one of `results` needs, and merges
// neighbouring axes that the formula only uses as one, within each of `groups`: the runs that make
// up its domain, in order. Axes of extent 1 go, so a group may end up empty.
void Tidy(Formula& formula, const std::vector<Shape*>& groups, const std::vector<int*>& results);

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_TIDY_H_
