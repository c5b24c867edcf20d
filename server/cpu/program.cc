#include "cpu/program.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "cpu/buffer.h"
#include "cpu/patterns.h"
#include "cpu/schedule.h"

namespace phasor::cpu {
namespace {

using Instruction = Program::Instruction;
using Kind = plan::Term::Kind;

// Registers should stay in the first-level cache, yet a block must be long enough to hide the cost
// of interpreting it.
constexpr int64_t kRegisterBudget = 32 << 10;
constexpr int64_t kLeastBlockPoints = 128;
constexpr int64_t kMostBlockPoints = 4096;

// Turns terms into instructions over the program's own axes.
class Translator {
 public:
  Translator(const plan::Formula& formula, const std::vector<ProgramAxis>& axes, const Batch& batch,
             Program& program)
      : formula_(formula), axes_(axes), batch_(batch), program_(program) {}

  void Translate(int result) {
    for (const plan::Term& term : formula_.terms) ids_.push_back(Add(Translated(term)));
    for (const plan::Store& store : formula_.stores) {
      program_.stores.push_back({store.operand, InTask(IdOf(store.offset), store.operand),
                                 IdOf(store.value), IdOf(store.guard)});
    }
    program_.result = IdOf(result);
  }

 private:
  int IdOf(int term) const { return term == plan::kNoTerm ? term : ids_[term]; }

  int Add(Instruction instruction) {
    instruction.size = plan::SizeOf(instruction.dtype);
    program_.instructions.push_back(std::move(instruction));
    return static_cast<int>(program_.instructions.size()) - 1;
  }

  Instruction Zero() const {
    Instruction linear;
    linear.kind = Kind::kLinear;
    linear.axis_coefficients.resize(axes_.size());
    return linear;
  }

  void AddAxis(Instruction& linear, int axis, int64_t coefficient) const {
    for (size_t i = 0; i < axes_.size(); ++i) {
      if (axes_[i].source != axis || axes_[i].extent == 1) continue;
      linear.axis_coefficients[i] += coefficient * axes_[i].stride;
    }
  }

  // An offset within a task's array, as one within the batch's.
  int InTask(int offset, int operand) {
    if (batch_.tasks == 1) return offset;
    Instruction linear = Zero();
    if (program_.instructions[offset].kind == Kind::kLinear) {
      linear = program_.instructions[offset];
    } else {
      linear.args = {offset};
      linear.coefficients = {1};
    }
    AddAxis(linear, ProgramAxis::kTasks, batch_.TaskStride(formula_.operands[operand]));
    return Add(std::move(linear));
  }

  Instruction TranslatedLinear(const plan::Term& term) const {
    Instruction linear = Zero();
    linear.constant = term.constant;
    for (size_t i = 0; i < term.args.size(); ++i) {
      const plan::Term& arg = formula_.terms[term.args[i]];
      if (arg.kind == Kind::kIndex) {
        AddAxis(linear, arg.slot, term.coefficients[i]);
      } else {
        linear.args.push_back(ids_[term.args[i]]);
        linear.coefficients.push_back(term.coefficients[i]);
      }
    }
    return linear;
  }

  Instruction Translated(const plan::Term& term) {
    if (term.kind == Kind::kLinear) return TranslatedLinear(term);
    Instruction instruction{term};
    for (int& arg : instruction.args) arg = ids_[arg];
    if (term.kind == Kind::kLoad) {
      instruction.args[0] = InTask(instruction.args[0], term.slot);
      instruction.must_copy = formula_.stores.size() > 1 && IsStored(term.slot);
    } else if (term.kind == Kind::kCheck) {
      instruction.args.push_back(InTask(Add(Zero()), term.slot));
    } else if (term.kind == Kind::kApply) {
      const int typed = term.args[term.op == plan::Op::kSelect ? 1 : 0];
      instruction.loop = FindOpLoop(term.op, formula_.terms[typed].dtype, term.dtype);
    }
    return instruction;
  }

  bool IsStored(int operand) const {
    return std::ranges::any_of(formula_.stores, [&](const plan::Store& store) {
      return formula_.operands[store.operand].buffer == formula_.operands[operand].buffer;
    });
  }

  const plan::Formula& formula_;
  const std::vector<ProgramAxis>& axes_;
  const Batch& batch_;
  Program& program_;
  std::vector<int> ids_;  // Of each term's instruction.
};

int64_t BlockPoints(const Program& program, int64_t point_bytes) {
  const int64_t fitting =
      std::bit_floor<uint64_t>(kRegisterBudget / std::max<int64_t>(point_bytes, 1));
  return std::min(std::clamp(fitting, kLeastBlockPoints, kMostBlockPoints),
                  program.row_points * program.extents[program.block_axis]);
}

int64_t WorkOf(const Instruction& instruction) {
  if (instruction.kind == Kind::kApply) {
    return plan::InfoOf(instruction.op).cost * plan::CeilDivide(instruction.size, 4);
  }
  return instruction.kind == Kind::kLoad ? instruction.size : 1;
}

}  // namespace

Program MakeProgram(const plan::Formula& formula, const std::vector<ProgramAxis>& axes, int result,
                    const Batch& batch) {
  Program program{.operands = formula.operands};
  for (const ProgramAxis& axis : axes) program.extents.push_back(axis.extent);
  Translator(formula, axes, batch, program).Translate(result);
  FindRowPatterns(program);
  Schedule(program);
  const int64_t point_bytes = AssignRegisters(program);
  program.block_points = BlockPoints(program, point_bytes);

  const int64_t register_points = plan::RoundUp(program.block_points, kCacheLine);
  program.register_bytes = point_bytes * register_points;
  for (const int id : program.schedule) {
    Instruction& instruction = program.instructions[id];
    instruction.register_offset *= register_points;
    if (instruction.kind == Kind::kLinear) ExtendPattern(program, instruction);
    program.point_work += WorkOf(instruction);
  }
  for (const plan::Store& store : program.stores) {
    program.point_work += program.instructions[store.value].size;
  }
  return program;
}

std::vector<ProgramAxis> NaturalAxes(const plan::Shape& domain, int tasks) {
  std::vector<ProgramAxis> axes = {{ProgramAxis::kTasks, tasks}};
  for (int axis = 0; axis < std::ssize(domain); ++axis) axes.push_back({axis, domain[axis]});
  return axes;
}

Program MakeProgram(const plan::Reduce& reduce, const Batch& batch, int inner_axes) {
  std::vector<ProgramAxis> axes = NaturalAxes(reduce.Domain(), batch.tasks);
  const auto reduced = axes.begin() + 1 + std::ssize(reduce.kept);
  std::rotate(reduced - inner_axes, reduced, axes.end());
  return MakeProgram(reduce.formula, axes, reduce.value, batch);
}

}  // namespace phasor::cpu
