#ifndef PHASOR_CPU_FAST_LOOPS_H_
#define PHASOR_CPU_FAST_LOOPS_H_

#include "cpu/op_loops.h"

namespace phasor::cpu {

// Vector code for an op whose own function the compiler cannot vectorise, or null. Special values
// give what the op gives; other results may differ from its by a few ulp.
OpLoop FindFastLoop(plan::Op op, plan::DType dtype);

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_FAST_LOOPS_H_
