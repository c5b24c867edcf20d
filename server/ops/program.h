#ifndef PHASOR_OPS_PROGRAM_H_
#define PHASOR_OPS_PROGRAM_H_

#include "absl/status/status.h"
#include "ops/context.h"
#include "phasor/v1/program.pb.h"

namespace phasor::ops {

// Lowers every step, used or not, and adds the program's outputs to the graph. An error names its
// step.
absl::Status LowerProgram(const v1::Program& program, const Context& context);

}  // namespace phasor::ops

#endif  // PHASOR_OPS_PROGRAM_H_
