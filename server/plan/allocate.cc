#include "plan/allocate.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <vector>

namespace phasor::plan {
namespace {

constexpr int64_t kWorkspaceAlignment = 256;

// The first and last steps that touch a buffer.
struct Lifetime {
  int first = -1;
  int last = -1;
};

std::vector<Operand*> OperandsOf(Step& step) {
  std::vector<Operand*> operands;
  std::visit(
      [&](auto& primitive) {
        if constexpr (requires { primitive.formula; }) {
          for (Operand& operand : primitive.formula.operands) operands.push_back(&operand);
        } else {
          operands.push_back(&primitive.input);
        }
        if constexpr (requires { primitive.output; }) operands.push_back(&primitive.output);
      },
      step.primitive);
  return operands;
}

std::vector<Lifetime> Lifetimes(Plan& plan) {
  std::vector<Lifetime> lifetimes(plan.buffers.size());
  for (int step = 0; step < std::ssize(plan.steps); ++step) {
    for (const Operand* operand : OperandsOf(plan.steps[step])) {
      Lifetime& lifetime = lifetimes[operand->buffer];
      if (lifetime.first < 0) lifetime.first = step;
      const bool spans_rounds =
          lifetime.first < plan.first_round_step && step >= plan.first_round_step;
      lifetime.last = spans_rounds ? static_cast<int>(plan.steps.size()) : step;
    }
  }
  return lifetimes;
}

// The buffer that a step writes, and those that it reads only where it writes.
struct Overlap {
  int target = 0;
  std::vector<int> sources;
};

Overlap OverlapOf(const Formula& formula) {
  if (formula.stores.size() != 1) return {};
  const Store& store = formula.stores[0];
  const Operand& target = formula.operands[store.operand];
  Overlap overlap = {target.buffer};
  for (const Operand& candidate : formula.operands) {
    const bool in_step = std::ranges::all_of(formula.terms, [&](const Term& term) {
      if (term.kind != Term::Kind::kLoad) return true;
      const Operand& source = formula.operands[term.slot];
      return source.buffer != candidate.buffer ||
             (term.args[0] == store.offset && source.start == target.start &&
              SizeOf(source.dtype) == SizeOf(target.dtype));
    });
    // Under a guard, a point that stores nothing may still load what another point stores.
    if (in_step && store.guard == kNoTerm && candidate.buffer != target.buffer) {
      overlap.sources.push_back(candidate.buffer);
    }
  }
  return overlap;
}

Overlap OverlapOf(const Step& step) {
  return std::visit(Overloaded{
                        [](const Reduce&) { return Overlap{}; },
                        [](const Transform& transform) {
                          if (transform.kind != DftKind::kComplex) return Overlap{};
                          return Overlap{transform.output.buffer, {transform.input.buffer}};
                        },
                        [](const auto& other) { return OverlapOf(other.formula); },
                    },
                    step.primitive);
}

void MoveBuffers(const std::vector<int>& home, Plan& plan) {
  for (Step& step : plan.steps) {
    for (Operand* operand : OperandsOf(step)) operand->buffer = home[operand->buffer];
  }
}

// Moves each value that dies in a step into the buffer which that step writes. Going backwards
// lets a whole chain of steps run inside its output.
void WorkInPlace(Plan& plan) {
  const std::vector<Lifetime> lifetimes = Lifetimes(plan);
  std::vector<int> home(plan.buffers.size());
  std::iota(home.begin(), home.end(), 0);
  for (int step = static_cast<int>(plan.steps.size()) - 1; step >= 0; --step) {
    const auto [target, sources] = OverlapOf(plan.steps[step]);
    for (const int source : sources) {
      const Buffer& buffer = plan.buffers[source];
      if (buffer.role == Buffer::Role::kWorkspace && lifetimes[source].last == step &&
          lifetimes[target].first == step && buffer.bytes == plan.buffers[target].bytes) {
        home[source] = home[target];
        break;
      }
    }
  }
  MoveBuffers(home, plan);
}

// Moves large values into outputs of their size that nothing has written yet. A small output may be
// across the bus.
void BorrowIdleOutputs(Plan& plan) {
  constexpr int64_t kLeastBytes = 4 << 20;
  const std::vector<Lifetime> lifetimes = Lifetimes(plan);
  std::vector<int> home(plan.buffers.size());
  std::iota(home.begin(), home.end(), 0);
  for (int output = 0; output < std::ssize(home); ++output) {
    const Buffer& idle = plan.buffers[output];
    if (idle.role != Buffer::Role::kOutput || idle.bytes < kLeastBytes) continue;
    int busy_from = lifetimes[output].first;
    for (int id = output - 1; id >= 0; --id) {
      const Buffer& buffer = plan.buffers[id];
      if (buffer.role == Buffer::Role::kWorkspace && buffer.bytes == idle.bytes && home[id] == id &&
          lifetimes[id].first >= 0 && lifetimes[id].last < busy_from) {
        home[id] = output;
        busy_from = lifetimes[id].first;
      }
    }
  }
  MoveBuffers(home, plan);
}

}  // namespace

void AllocateWorkspace(Plan& plan) {
  WorkInPlace(plan);
  BorrowIdleOutputs(plan);
  const std::vector<Lifetime> lifetimes = Lifetimes(plan);
  std::vector<int> order;
  for (int id = 0; id < std::ssize(plan.buffers); ++id) {
    if (plan.buffers[id].role == Buffer::Role::kWorkspace && lifetimes[id].first >= 0) {
      order.push_back(id);
    }
  }
  std::ranges::stable_sort(order, {}, [&](int id) { return lifetimes[id].first; });

  std::map<int64_t, int> live;  // By offset.
  const auto end_of = [&](int id) {
    return plan.buffers[id].offset + RoundUp(plan.buffers[id].bytes, kWorkspaceAlignment);
  };
  for (const int id : order) {
    std::erase_if(live, [&](const auto& other) {
      return lifetimes[other.second].last < lifetimes[id].first;
    });
    int64_t& offset = plan.buffers[id].offset;
    for (const auto& [start, other] : live) {
      if (end_of(id) <= start) break;
      offset = end_of(other);
    }
    live.emplace(offset, id);
    plan.workspace_bytes = std::max(plan.workspace_bytes, end_of(id));
  }
}

}  // namespace phasor::plan
