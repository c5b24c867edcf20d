#ifndef PHASOR_CPU_PROGRAM_H_
#define PHASOR_CPU_PROGRAM_H_

#include <cstdint>
#include <vector>

#include "cpu/kernel.h"
#include "cpu/op_loops.h"
#include "plan/formula.h"

namespace phasor::cpu {

// A formula prepared for an Evaluator, which computes it for a block of points at a time.
//
// The points are numbered in C order over `extents`, where the tasks of the batch are one more
// axis. A block is a run of points within one place of the axes before `block_axis`. That is the
// last axis, unless the last axes are too short to fill a block.
struct Program {
  // A term whose `args` are instructions. A kCheck has a third, the offset of its task's flag.
  struct Instruction : plan::Term {
    int64_t size = 0;             // Of one value, in bytes.
    int64_t register_offset = 0;  // Of a block of values, which is reused once they are dead.
    OpLoop loop = nullptr;        // For a kApply.
    bool must_copy = false;       // For a kLoad whose memory a store may change while it is needed.

    // A kLinear has no kIndex among its `args`, but a coefficient for each axis. What these add
    // within a block is `step` for each point, or else the numbers in `pattern`.
    plan::Shape axis_coefficients;
    int64_t step = 0;
    std::vector<int64_t> pattern;

    bool Divides() const { return kind == Kind::kQuotient || kind == Kind::kRemainder; }
  };

  plan::Shape extents;
  int block_axis = 0;
  int64_t row_points = 1;    // The product of the extents after `block_axis`.
  int64_t block_points = 1;  // The most in a block.

  std::vector<plan::Operand> operands;
  std::vector<Instruction> instructions;
  std::vector<int> schedule;  // The instructions to run, in order.
  std::vector<plan::Store> stores;
  int result = plan::kNoTerm;
  bool stores_directly = false;  // Whether the last instruction may write to the only store.

  int64_t register_bytes = 0;
  int64_t point_work = 0;  // In the units of ThreadPool::ForEach.
};

// One of a program's axes. Each step along it is `stride` steps along an axis of the formula.
struct ProgramAxis {
  static constexpr int kTasks = -1;

  int source = kTasks;
  int64_t extent = 1;
  int64_t stride = 1;
};

// The tasks, and then the axes of `domain`.
std::vector<ProgramAxis> NaturalAxes(const plan::Shape& domain, int tasks);

// `axes`, from the slowest to the fastest, must reach each point of each task once. `result` is a
// term whose values the caller wants, if any.
Program MakeProgram(const plan::Formula& formula, const std::vector<ProgramAxis>& axes, int result,
                    const Batch& batch);

// A reduction's value over the tasks, the kept axes and the reduced axes. The last `inner_axes` of
// the tasks and kept axes come after the reduced ones.
Program MakeProgram(const plan::Reduce& reduce, const Batch& batch, int inner_axes = 0);

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_PROGRAM_H_
