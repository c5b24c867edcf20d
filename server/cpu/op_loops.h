#ifndef PHASOR_CPU_OP_LOOPS_H_
#define PHASOR_CPU_OP_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "plan/op.h"

namespace phasor::cpu {

// Computes `count` results from dense operands. The result may be in the place of an operand.
using OpLoop = void (*)(const std::byte* const* operands, std::byte* result, int64_t count);

// Requires a `dtype` that the op takes. `result` matters only to a cast.
OpLoop FindOpLoop(plan::Op op, plan::DType dtype, plan::DType result);

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_OP_LOOPS_H_
