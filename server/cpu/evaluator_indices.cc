#include <algorithm>
#include <cstdlib>
#include <limits>

#include "cpu/evaluator.h"
#include "cpu/simd.h"

namespace phasor::cpu {
namespace {

// Shorter runs cost more to interpret than their indices cost to compute one by one.
constexpr int64_t kShortestRun = 24;

// Ramps within these bounds cannot overflow in a block, nor can their differences.
constexpr int64_t kLargestBase = int64_t{1} << 60;
constexpr int64_t kLargestStep = int64_t{1} << 48;

constexpr int64_t kEndless = std::numeric_limits<int64_t>::max();

// to[i] = base + i * step + from[i], without `from` if it is null.
struct RampLoop {
  template <int kVectorBytes>
  static void Run(int64_t base, int64_t step, const int64_t* from, int64_t count, int64_t* to) {
    if (from == nullptr) {
      for (int64_t i = 0; i < count; ++i) to[i] = base + i * step;
    } else {
      for (int64_t i = 0; i < count; ++i) to[i] = base + i * step + from[i];
    }
  }
};

// to[i] = from[i] * factor + sums[i], without `sums` if it is null.
struct MultiplyAddLoop {
  template <int kVectorBytes>
  static void Run(const int64_t* from, int64_t factor, const int64_t* sums, int64_t count,
                  int64_t* to) {
    if (sums == nullptr) {
      for (int64_t i = 0; i < count; ++i) to[i] = from[i] * factor;
    } else {
      for (int64_t i = 0; i < count; ++i) to[i] = from[i] * factor + sums[i];
    }
  }
};

// Rounds down.
struct DivideLoop {
  template <int kVectorBytes>
  static void Run(const int64_t* from, uint64_t divisor, bool remainder, int64_t count,
                  int64_t* to) {
    if ((divisor & (divisor - 1)) == 0) {
      const int64_t shift = remainder ? 0 : __builtin_ctzll(divisor);
      const int64_t mask = remainder ? divisor - 1 : -1;
      for (int64_t i = 0; i < count; ++i) to[i] = from[i] >> shift & mask;
      return;
    }
    // The reciprocal is rounded down, so the estimate is the quotient or one less.
    const uint64_t reciprocal = std::numeric_limits<uint64_t>::max() / divisor;
    for (int64_t i = 0; i < count; ++i) {
      const uint64_t sign = from[i] >> 63;
      const uint64_t dividend = from[i] ^ sign;
      uint64_t quotient = __uint128_t{dividend} * reciprocal >> 64;
      quotient =
          (quotient + static_cast<uint64_t>(dividend - quotient * divisor >= divisor)) ^ sign;
      to[i] = static_cast<int64_t>(remainder ? from[i] - quotient * divisor : quotient);
    }
  }
};

bool IsTame(int64_t base, int64_t step) {
  return -kLargestBase < base && base < kLargestBase && -kLargestStep < step && step < kLargestStep;
}

// For how many i from 0 on base + i * step stays on the same side of `bound`: below it, or not.
int64_t RunLength(int64_t base, int64_t step, int64_t bound) {
  if (base < bound) return step > 0 ? plan::CeilDivide(bound - base, step) : kEndless;
  return step < 0 ? (base - bound) / -step + 1 : kEndless;
}

}  // namespace

const std::byte* Evaluator::Spread(int id) {
  Values& values = values_[id];
  if (!values.is_ramp() && values.base() == 0) return values.data;
  const Instruction& instruction = program_.instructions[id];
  if (values.is_uniform()) {
    Gather(instruction.size, values.bytes(), {.stride = 0}, count_, Register(instruction));
  } else {
    Versions<RampLoop>::For()(values.base(), values.step,
                              reinterpret_cast<const int64_t*>(values.data), count_,
                              Register<int64_t>(instruction));
    if (!values.is_ramp()) values = {.data = Register(instruction)};
  }
  return Register(instruction);
}

Evaluator::Values Evaluator::Linear(const Instruction& linear) {
  int64_t base = linear.constant.integer + phase_ * linear.step;
  int64_t step = linear.step;
  for (size_t axis = 0; axis < place_.size(); ++axis) {
    base += place_[axis] * linear.axis_coefficients[axis];
  }
  const int64_t* sums = linear.pattern.empty() ? nullptr : linear.pattern.data() + phase_;
  auto* own = Register<int64_t>(linear);
  for (size_t i = 0; i < linear.args.size(); ++i) {
    const Values& arg = values_[linear.args[i]];
    base += arg.base() * linear.coefficients[i];
    step += arg.step * linear.coefficients[i];
    if (arg.is_ramp()) continue;
    Versions<MultiplyAddLoop>::For()(reinterpret_cast<const int64_t*>(arg.data),
                                     linear.coefficients[i], sums, count_, own);
    sums = own;
  }
  if (sums == nullptr) return Values::Ramp(base, step);
  if (step == 0) return {.scalar = {base}, .data = reinterpret_cast<const std::byte*>(sums)};
  Versions<RampLoop>::For()(base, step, sums, count_, own);
  return {.data = Register(linear)};
}

Evaluator::Values Evaluator::Divide(const Instruction& divide, int64_t divisor) {
  const Values& dividend = values_[divide.args[0]];

  const bool remainder =
      divide.kind == plan::Term::Kind::kRemainder || divide.op == plan::Op::kModulo;
  if (dividend.is_ramp() && IsTame(dividend.base(), dividend.step)) {
    const int64_t base = dividend.base();
    const int64_t step = dividend.step;
    const int64_t quotient = base / divisor - static_cast<int64_t>(base % divisor < 0);
    const int64_t rest = base - quotient * divisor;
    if (step % divisor == 0) {
      return remainder ? Values::Ramp(rest, 0) : Values::Ramp(quotient, step / divisor);
    }
    const int64_t run = RunLength(rest, step, step > 0 ? divisor : 0);
    if (run >= count_ || (divisor >= kShortestRun * std::abs(step) && CutTo(run))) {
      return remainder ? Values::Ramp(rest, step) : Values::Ramp(quotient, 0);
    }
  }
  Versions<DivideLoop>::For()(Elements<int64_t>(divide.args[0]), divisor, remainder, count_,
                              Register<int64_t>(divide));
  return {.data = Register(divide)};
}

bool Evaluator::CompareRamps(const Instruction& apply, Values& result) {
  const bool tests_equality = apply.op == plan::Op::kEqual || apply.op == plan::Op::kNotEqual;
  if (!tests_equality && apply.op != plan::Op::kLess && apply.op != plan::Op::kLessEqual) {
    return false;
  }
  const Values& a = values_[apply.args[0]];
  const Values& b = values_[apply.args[1]];
  if (!a.is_ramp() || !b.is_ramp() || !IsTame(a.base(), a.step) || !IsTame(b.base(), b.step)) {
    return false;
  }
  const auto run_to = [&](int64_t bound) {
    return RunLength(a.base() - b.base(), a.step - b.step, bound);
  };
  const int64_t run =
      tests_equality ? std::min(run_to(0), run_to(1)) : run_to(apply.op == plan::Op::kLess ? 0 : 1);
  if (!CutTo(run)) return false;
  const std::array operands = {a.bytes(), b.bytes()};
  apply.loop(operands.data(), result.bytes(), 1);
  return true;
}

bool Evaluator::CutTo(int64_t count) {
  // Blocks of several rows would be cut in each of them.
  if (count < count_ && program_.row_points > 1) return false;
  count_ = std::min(count_, count);
  return true;
}

}  // namespace phasor::cpu
