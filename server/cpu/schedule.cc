#include "cpu/schedule.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace phasor::cpu {
namespace {

using Instruction = Program::Instruction;
using Kind = plan::Term::Kind;

// The instructions that are needed once the schedule has run.
std::vector<int> Roots(const Program& program) {
  std::vector<int> roots = {program.result};
  for (const plan::Store& store : program.stores) {
    roots.insert(roots.end(), {store.offset, store.value, store.guard});
  }
  std::erase(roots, plan::kNoTerm);
  return roots;
}

// The instructions at which the evaluator may cut a block short: divisions and comparisons of
// indices.
std::vector<int> Cutters(const Program& program) {
  std::vector<int> cutters;
  std::vector<bool> is_index(program.instructions.size());
  for (size_t id = 0; id < is_index.size(); ++id) {
    const Instruction& instruction = program.instructions[id];
    const bool divides = instruction.Divides();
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

}  // namespace

// Cutters come first, so that nothing else is computed for points that are then dropped.
void Schedule(Program& program) {
  const std::vector<int> roots = Roots(program);
  const std::vector<bool> live = TermsNeededBy(program.instructions, roots);
  const std::vector<bool> early = TermsNeededBy(program.instructions, Cutters(program));
  std::vector<int>& schedule = program.schedule;
  std::vector<int> uses(live.size());
  for (const int root : roots) ++uses[root];
  for (size_t id = 0; id < live.size(); ++id) {
    if (!live[id]) continue;
    schedule.push_back(static_cast<int>(id));
    for (const int arg : program.instructions[id].args) ++uses[arg];
  }
  std::stable_partition(schedule.begin(), schedule.end(), [&](int id) { return early[id]; });

  if (program.stores.size() != 1) return;
  const int value = program.stores[0].value;
  program.stores_directly = uses[value] == 1;
  if (!program.stores_directly) return;
  std::stable_partition(schedule.begin(), schedule.end(), [&](int id) { return id != value; });
}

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

}  // namespace phasor::cpu
