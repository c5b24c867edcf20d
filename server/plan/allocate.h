#ifndef PHASOR_PLAN_ALLOCATE_H_
#define PHASOR_PLAN_ALLOCATE_H_

#include "plan/plan.h"

namespace phasor::plan {

// Places the workspace buffers of a plan in which each value has one of its own. Steps work in
// place where they can, and the memory of a dead value goes to later ones.
void AllocateWorkspace(Plan& plan);

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_ALLOCATE_H_
