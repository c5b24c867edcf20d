#include "cpu/evaluator.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "cpu/element_types.h"

namespace phasor::cpu {
namespace {

void WriteConstant(const plan::Term& term, std::byte* to) {
  VisitDType(term.dtype, [&](auto dtype) {
    using T = ElementOf<dtype()>;
    T value;
    if constexpr (plan::IsComplex(dtype())) {
      using Part = ElementOf<plan::RealOf(dtype())>;
      value = T{static_cast<Part>(term.constant.number.real()),
                static_cast<Part>(term.constant.number.imag())};
    } else if constexpr (plan::IsInexact(dtype())) {
      value = static_cast<T>(term.constant.number.real());
    } else {
      value = static_cast<T>(term.constant.integer);
    }
    std::memcpy(to, &value, sizeof(value));
  });
}

// A bool in memory may be any byte, but one in a register must be 0 or 1.
void NormalizeBools(const std::byte* from, int64_t count, std::byte* to) {
  for (int64_t i = 0; i < count; ++i) to[i] = std::byte{from[i] != std::byte{0}};
}

void RaiseFault(plan::DType dtype, const std::byte* value, double* fault) {
  double number = 0;
  FindOpLoop(plan::Op::kCast, dtype, plan::DType::kFloat64)(
      &value, reinterpret_cast<std::byte*>(&number), 1);
  if (std::atomic_ref(fault[0]).exchange(1, std::memory_order_relaxed) == 0) fault[1] = number;
}

}  // namespace

Evaluator::Evaluator(const Program& program, const Context& context)
    : program_(program),
      registers_(program.register_bytes),
      values_(program.instructions.size()),
      place_(program.block_axis + 1) {
  for (const plan::Operand& operand : program.operands) {
    operands_.push_back(context.Address(operand));
  }
  for (const int id : program.schedule) {
    const Instruction& instruction = program.instructions[id];
    if (instruction.kind == plan::Term::Kind::kConstant) {
      WriteConstant(instruction, values_[id].bytes());
    }
  }
}

template <typename Finish>
void Evaluator::ForEachBlock(int64_t first, int64_t last, const Finish& finish) {
  const int block_axis = program_.block_axis;
  phase_ = first % program_.row_points;
  int64_t rest = first / program_.row_points;
  for (int axis = block_axis; axis >= 0; --axis) {
    place_[axis] = rest % program_.extents[axis];
    rest /= program_.extents[axis];
  }
  for (; first < last; first += count_) {
    const int64_t rows = program_.extents[block_axis] - place_[block_axis];
    count_ = std::min({program_.block_points, last - first, rows * program_.row_points - phase_});
    for (const int id : program_.schedule) {
      const Instruction& instruction = program_.instructions[id];
      if (instruction.kind != plan::Term::Kind::kConstant) values_[id] = Evaluate(instruction);
    }
    finish();
    Advance();
  }
}

void Evaluator::Advance() {
  int axis = program_.block_axis;
  place_[axis] += (phase_ + count_) / program_.row_points;
  phase_ = (phase_ + count_) % program_.row_points;
  for (; axis > 0 && place_[axis] == program_.extents[axis]; --axis) {
    place_[axis] = 0;
    ++place_[axis - 1];
  }
}

void Evaluator::Store(int64_t first, int64_t last) {
  ForEachBlock(first, last, [&] {
    for (const plan::Store& store : program_.stores) {
      const std::byte* values = Elements(store.value);
      const Access access = Locate(store.operand, store.offset, store.guard);
      if (access.start == nullptr || (values == access.start && access.HasStride(1))) continue;
      Scatter(program_.instructions[store.value].size, values, access.places, count_, access.start);
    }
  });
}

void Evaluator::Compute(int64_t first, int64_t last,
                        absl::FunctionRef<void(const std::byte*, int64_t)> consume) {
  ForEachBlock(first, last, [&] { consume(Elements(program_.result), count_); });
}

Evaluator::Values Evaluator::Evaluate(const Instruction& instruction) {
  switch (instruction.kind) {
    case plan::Term::Kind::kLinear:
      return Linear(instruction);
    case plan::Term::Kind::kLoad:
      return Load(instruction);
    case plan::Term::Kind::kApply:
      return Apply(instruction);
    case plan::Term::Kind::kCheck:
      return Check(instruction);
    default:
      return Divide(instruction, instruction.constant.integer);
  }
}

Evaluator::Access Evaluator::Locate(int operand, int offset, int guard) {
  Access access;
  if (guard != plan::kNoTerm) {
    if (!values_[guard].is_uniform()) {
      access.places.guards = Elements<bool>(guard);
    } else if (!values_[guard].truth()) {
      return access;
    }
  }
  const Values& offsets = values_[offset];
  access.start = operands_[operand] + offsets.base() * SizeOf(program_.operands[operand].dtype);
  access.places.stride = offsets.step;
  access.places.offsets = reinterpret_cast<const int64_t*>(offsets.data);
  return access;
}

Evaluator::Values Evaluator::Load(const Instruction& load) {
  const int guard = load.args.size() > 1 ? load.args[1] : plan::kNoTerm;
  const Access access = Locate(load.slot, load.args[0], guard);
  const bool is_bool = load.dtype == plan::DType::kBool;
  Values values;
  if (access.start == nullptr) return values;
  if (access.HasStride(0)) {
    std::memcpy(values.bytes(), access.start, load.size);
    if (is_bool) NormalizeBools(values.bytes(), 1, values.bytes());
    return values;
  }
  if (access.HasStride(1) && !load.must_copy && !is_bool) return {.data = access.start};
  std::byte* to = Destination(load);
  Gather(load.size, access.start, access.places, count_, to);
  if (is_bool) NormalizeBools(to, count_, to);
  return {.data = to};
}

Evaluator::Values Evaluator::Apply(const Instruction& apply) {
  Values values;
  const auto& args = apply.args;
  std::array<const std::byte*, 3> operands = {};
  if (std::ranges::all_of(args, [&](int arg) { return values_[arg].is_uniform(); })) {
    for (size_t i = 0; i < args.size(); ++i) operands[i] = values_[args[i]].bytes();
    apply.loop(operands.data(), values.bytes(), 1);
    return values;
  }
  if (CompareRamps(apply, values)) return values;
  if (apply.dtype == plan::DType::kInt64 &&
      (apply.op == plan::Op::kFloorDivide || apply.op == plan::Op::kModulo)) {
    const Values& divisor = values_[args[1]];
    if (divisor.is_uniform() && divisor.base() > 0) return Divide(apply, divisor.base());
  }
  if (apply.op == plan::Op::kSelect && values_[args[0]].is_uniform()) {
    const int chosen = args[values_[args[0]].truth() ? 1 : 2];
    if (values_[chosen].is_ramp()) return values_[chosen];
    // Copied, since the chosen register may be reused while this value lives.
    std::byte* to = Destination(apply);
    std::memmove(to, Elements(chosen), count_ * apply.size);
    return {.data = to};
  }
  for (size_t i = 0; i < args.size(); ++i) operands[i] = Elements(args[i]);
  std::byte* to = Destination(apply);
  apply.loop(operands.data(), to, count_);
  return {.data = to};
}

Evaluator::Values Evaluator::Check(const Instruction& check) {
  const std::byte* values = Elements(check.args[0]);
  const bool* valid = Elements<bool>(check.args[1]);
  if (std::memchr(valid, 0, count_) == nullptr) {
    std::memcpy(Register(check), values, count_ * check.size);
    return {.data = Register(check)};
  }
  const auto* flags = Elements<int64_t>(check.args[2]);
  for (int64_t i = 0, raised = -1; i < count_; ++i) {
    if (valid[i] || flags[i] == raised) continue;
    raised = flags[i];
    RaiseFault(check.dtype, values + i * check.size,
               reinterpret_cast<double*>(operands_[check.slot]) + raised);
  }
  Gather(check.size, values, {.guards = valid}, count_, Register(check));
  return {.data = Register(check)};
}

std::byte* Evaluator::Destination(const Instruction& instruction) {
  if (program_.stores_directly) {
    const plan::Store& store = program_.stores[0];
    if (&instruction == &program_.instructions[store.value]) {
      const Access access = Locate(store.operand, store.offset, store.guard);
      if (access.HasStride(1)) return access.start;
    }
  }
  return Register(instruction);
}

}  // namespace phasor::cpu
