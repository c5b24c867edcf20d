#ifndef PHASOR_CPU_SCHEDULE_H_
#define PHASOR_CPU_SCHEDULE_H_

#include <cstdint>

#include "cpu/program.h"

namespace phasor::cpu {

// Lists the instructions that the program needs, in the order in which to run them.
void Schedule(Program& program);

// Gives each of those a register offset as if blocks had one point. Returns the bytes they span.
int64_t AssignRegisters(Program& program);

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_SCHEDULE_H_
