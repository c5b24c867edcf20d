#include "cpu/program.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <utility>

#include "cpu/buffer.h"

namespace phasor::cpu {
namespace {

using Instruction = Program::Instruction;
using Kind = plan::Term::Kind;

// Registers should stay in the first-level cache, yet a block must be long enough to hide the cost
// of interpreting it.
constexpr int64_t kRegisterBudget = 32 << 10;
constexpr int64_t kLeastBlockPoints = 128;
constexpr int64_t kMostBlockPoints = 1024;
constexpr int64_t kShortAxis = 48;

// Turns terms into instructions over the program's own axes.
class Translator {
 public:
  Translator(const plan::Formula& formula, const plan::Axes& order, const Batch& batch,
             Program& program)
      : formula_(formula), order_(order), batch_(batch), program_(program) {}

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
    linear.axis_coefficients.resize(order_.size());
    return linear;
  }

  void AddAxis(Instruction& linear, int axis, int64_t coefficient) const {
    const auto place = std::ranges::find(order_, axis) - order_.begin();
    if (program_.extents[place] > 1) linear.axis_coefficients[place] += coefficient;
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
    AddAxis(linear, kTaskAxis, batch_.TaskStride(formula_.operands[operand]));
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
  const plan::Axes& order_;
  const Batch& batch_;
  Program& program_;
  std::vector<int> ids_;  // Of each term's instruction.
};

// The instructions that are needed once the schedule has run.
std::vector<int> Roots(const Program& program) {
  std::vector<int> roots = {program.result};
  for (const plan::Store& store : program.stores) {
    roots.insert(roots.end(), {store.offset, store.value, store.guard});
  }
  std::erase(roots, plan::kNoTerm);
  return roots;
}

// Which instructions are among `roots` or lead to one.
std::vector<bool> Ancestors(const Program& program, const std::vector<int>& roots) {
  std::vector<bool> marked(program.instructions.size());
  for (const int root : roots) marked[root] = true;
  for (size_t id = marked.size(); id-- > 0;) {
    if (!marked[id]) continue;
    for (const int arg : program.instructions[id].args) marked[arg] = true;
  }
  return marked;
}

// The instructions at which the evaluator may cut a block short: divisions and comparisons of
// indices.
std::vector<int> Cutters(const Program& program) {
  std::vector<int> cutters;
  std::vector<bool> is_index(program.instructions.size());
  for (size_t id = 0; id < is_index.size(); ++id) {
    const Instruction& instruction = program.instructions[id];
    const bool divides =
        instruction.kind == Kind::kQuotient || instruction.kind == Kind::kRemainder;
    const bool of_index =
        std::ranges::any_of(instruction.args, [&](int arg) { return is_index[arg]; });
    const bool applies = instruction.kind == Kind::kApply;
    is_index[id] = instruction.kind == Kind::kLinear || divides ||
                   (applies && of_index && instruction.op == plan::Op::kSelect);
    if (divides || (applies && of_index && instruction.dtype == plan::DType::kBool)) {
      cutters.push_back(static_cast<int>(id));
    }
  }
  return cutters;
}

// Cutters come first, so that nothing else is computed for points that are then dropped.
void Schedule(Program& program) {
  const std::vector<int> roots = Roots(program);
  const std::vector<bool> live = Ancestors(program, roots);
  const std::vector<bool> early = Ancestors(program, Cutters(program));
  std::vector<int>& schedule = program.schedule;
  std::vector<int> uses(live.size());
  for (const int root : roots) ++uses[root];
  for (size_t id = 0; id < live.size(); ++id) {
    if (!live[id]) continue;
    schedule.push_back(static_cast<int>(id));
    for (const int arg : program.instructions[id].args) ++uses[arg];
  }
  std::ranges::stable_partition(schedule, [&](int id) { return early[id]; });

  if (program.stores.size() != 1) return;
  const int value = program.stores[0].value;
  program.stores_directly = uses[value] == 1;
  if (program.stores_directly)
    std::ranges::stable_partition(schedule, [&](int id) { return id != value; });
}

// Gives offsets for a block of one point, and returns the bytes that they span.
int64_t AssignRegisters(Program& program) {
  std::vector<int> last_user(program.instructions.size());
  for (const int id : program.schedule) {
    for (const int arg : program.instructions[id].args) last_user[arg] = id;
  }
  for (const int root : Roots(program)) last_user[root] = plan::kNoTerm;

  int64_t bytes = 0;
  std::map<int64_t, std::vector<int64_t>> free_by_size;
  for (const int id : program.schedule) {
    Instruction& instruction = program.instructions[id];
    std::vector<int64_t>& free = free_by_size[instruction.size];
    if (free.empty()) free.push_back(std::exchange(bytes, bytes + instruction.size));
    instruction.register_offset = free.back();
    free.pop_back();
    for (const int arg : instruction.args) {
      if (last_user[arg] != id) continue;
      last_user[arg] = plan::kNoTerm;
      const Instruction& dead = program.instructions[arg];
      free_by_size[dead.size].push_back(dead.register_offset);
    }
  }
  return bytes;
}

void ChooseBlocks(Program& program, int64_t point_bytes) {
  const auto fitting = static_cast<int64_t>(
      std::bit_floor<uint64_t>(kRegisterBudget / std::max<int64_t>(point_bytes, 1)));
  const int64_t points = std::clamp(fitting, kLeastBlockPoints, kMostBlockPoints);
  int& axis = program.block_axis;
  axis = static_cast<int>(program.extents.size()) - 1;
  for (; axis > 0; --axis) {
    const int64_t spanned = program.row_points * program.extents[axis];
    if (spanned >= (program.row_points == 1 ? kShortAxis : points / 2)) break;
    program.row_points = spanned;
  }
  program.block_points = std::min(points, program.row_points * program.extents[axis]);
}

// Finds what a kLinear's axes add to each point of a block, which may start anywhere in a row.
void FindPattern(const Program& program, Instruction& linear) {
  const auto at = [&](int64_t point) {
    int64_t sum = 0;
    for (size_t axis = program.extents.size() - 1; axis > program.block_axis; --axis) {
      sum += point % program.extents[axis] * linear.axis_coefficients[axis];
      point /= program.extents[axis];
    }
    return sum + point * linear.axis_coefficients[program.block_axis];
  };
  linear.step = at(1);
  const int64_t row = program.row_points;
  bool even = program.extents[program.block_axis] == 1 || at(row) == row * linear.step;
  for (int64_t point = 2; even && point < row; ++point) even = at(point) == point * linear.step;
  if (even) return;
  linear.step = 0;
  linear.pattern.resize(row + program.block_points);
  for (size_t point = 0; point < linear.pattern.size(); ++point) linear.pattern[point] = at(point);
}

int64_t WorkOf(const Instruction& instruction) {
  if (instruction.kind == Kind::kApply) {
    return plan::InfoOf(instruction.op).cost * plan::CeilDivide(instruction.size, 4);
  }
  return instruction.kind == Kind::kLoad ? instruction.size : 1;
}

}  // namespace

Program MakeProgram(const plan::Formula& formula, const plan::Shape& domain,
                    const plan::Axes& order, int result, const Batch& batch) {
  Program program{.operands = formula.operands};
  for (const int axis : order) {
    program.extents.push_back(axis == kTaskAxis ? batch.tasks : domain[axis]);
  }
  Translator(formula, order, batch, program).Translate(result);
  Schedule(program);
  const int64_t point_bytes = AssignRegisters(program);
  ChooseBlocks(program, point_bytes);

  const int64_t register_points = plan::RoundUp(program.block_points, kCacheLine);
  program.register_bytes = point_bytes * register_points;
  for (const int id : program.schedule) {
    Instruction& instruction = program.instructions[id];
    instruction.register_offset *= register_points;
    if (instruction.kind == Kind::kLinear) FindPattern(program, instruction);
    program.point_work += WorkOf(instruction);
  }
  for (const plan::Store& store : program.stores) {
    program.point_work += program.instructions[store.value].size;
  }
  return program;
}

plan::Axes NaturalOrder(size_t rank) {
  plan::Axes order(rank + 1);
  std::iota(order.begin(), order.end(), kTaskAxis);
  return order;
}

Program MakeProgram(const plan::Reduce& reduce, const Batch& batch, int inner_axes) {
  plan::Shape domain = reduce.kept;
  domain.insert(domain.end(), reduce.reduced.begin(), reduce.reduced.end());
  plan::Axes order = NaturalOrder(domain.size());
  const auto reduced = order.begin() + 1 + reduce.kept.size();
  std::rotate(reduced - inner_axes, reduced, order.end());
  return MakeProgram(reduce.formula, domain, order, reduce.value, batch);
}

}  // namespace phasor::cpu
