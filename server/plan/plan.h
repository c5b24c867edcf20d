#ifndef PHASOR_PLAN_PLAN_H_
#define PHASOR_PLAN_PLAN_H_

#include <cstdint>
#include <variant>
#include <vector>

#include "plan/formula.h"
#include "plan/node.h"

// The primitives: all that a back end has to run. No domain or shape here is empty of elements.
namespace phasor::plan {

// Runs a formula's stores at each point of `domain`, in any order. Neighbouring axes have been
// merged wherever the formula allows, so plain elementwise work has one axis.
struct Map {
  Shape domain;
  Formula formula;
};

// Reduces a formula's `value` over `reduced`, for each point of `kept`. The formula's axes are
// those of `kept`, then those of `reduced`; either may have none. Results fill the output's buffer
// in C order, `count` for each kept point.
struct Reduce {
  Reduction reduction = Reduction::kSum;
  Shape kept;
  Shape reduced;
  int64_t count = 1;
  bool reduces_last_axis = true;  // Whether memory runs along `reduced` rather than `kept`.
  Formula formula;
  int value = kNoTerm;
  Operand output;

  Shape Domain() const {
    Shape domain = kept;
    domain.insert(domain.end(), reduced.begin(), reduced.end());
    return domain;
  }
};

// A bare DFT from one whole buffer to another, which for kComplex may be the same one. `shape` is
// the signal's; a half spectrum is cut along the last of `axes`. Only kHalfToReal may spoil its
// input, which has one axis and no imaginary part at zero or the Nyquist frequency.
//
// With `radices`, it is their Kronecker product along its one axis, the last, instead.
struct Transform {
  Shape shape;
  Axes axes;
  DftKind kind = DftKind::kComplex;
  Direction direction = Direction::kForward;
  Radices radices;
  Operand input;
  Operand output;
};

// Transforms along one axis of `domain` with formulas before, between and after them, in one
// pass over memory. Each link transforms its `input` term, which may use the link before it; the
// formula's stores use the last. Only for devices whose FusionRules ask for it.
struct FusedTransform {
  struct Link {
    int input = kNoTerm;
    Direction direction = Direction::kForward;
  };

  Shape domain;
  int axis = 0;
  Radices radices;  // As in Transform.
  std::vector<Link> links;
  Formula formula;
};

struct Step {
  std::variant<Map, Reduce, Transform, FusedTransform> primitive;
  int64_t work = 0;  // For one task, as the bytes that a plain copy would move in the same time.
};

// Memory for one task. A batch lays its tasks' copies of a buffer end to end, with no gaps.
struct Buffer {
  enum class Role : uint8_t {
    kInput,       // Input `index` of the graph. Never written.
    kOutput,      // Output `index`, for one round. Every byte is written, and may be read again.
    kParameters,  // Graph::parameters().
    kFaults,      // Two doubles for each check, zero before the first step: Graph::ReadFaults.
    kWorkspace,   // Starts `offset` times the batch's task count into the workspace.
  };

  Role role = Role::kWorkspace;
  int index = 0;
  int64_t bytes = 0;
  int64_t offset = 0;
};

// A graph as steps to run in order. It is the same for all graphs with one key.
struct Plan {
  std::vector<Buffer> buffers;
  std::vector<Step> steps;
  int first_round_step = 0;     // Rounds after the first start here, on the same workspace.
  int64_t workspace_bytes = 0;  // For one task.
};

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_PLAN_H_
