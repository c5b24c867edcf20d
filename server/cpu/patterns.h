#ifndef PHASOR_CPU_PATTERNS_H_
#define PHASOR_CPU_PATTERNS_H_

#include "cpu/program.h"

namespace phasor::cpu {

// Chooses the program's block axis. Index arithmetic that depends only on the axes after it is the
// same in every row, so it is worked out here, into the patterns of kLinear instructions.
void FindRowPatterns(Program& program);

// Continues a kLinear's pattern over a block that starts anywhere in a row, or replaces it with a
// step if it rises evenly. Requires program.block_points.
void ExtendPattern(const Program& program, Program::Instruction& linear);

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_PATTERNS_H_
