#ifndef PHASOR_CPU_EVALUATOR_H_
#define PHASOR_CPU_EVALUATOR_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "cpu/buffer.h"
#include "cpu/kernel.h"
#include "cpu/moves.h"
#include "cpu/program.h"

namespace phasor::cpu {

// Interprets a program, a block at a time. For one thread. The program and the context must
// outlive it.
//
// Indices are kept as a start and a step for as long as they rise evenly. Where a shift wraps round
// or padding begins, the block is cut short so that they still do. Loads and stores then move whole
// runs, or nothing at all, and what is the same for the whole block is computed once.
class Evaluator {
 public:
  Evaluator(const Program& program, const Context& context);

  // Runs the program's stores at points [first, last).
  void Store(int64_t first, int64_t last);

  // Calls consume(values, count) with the program's result at each of those points, in order.
  // Where one call ends and the next begins depends on nothing but the program and the range.
  void Compute(int64_t first, int64_t last,
               absl::FunctionRef<void(const std::byte*, int64_t)> consume);

 private:
  using Instruction = Program::Instruction;

  // An instruction's values in this block. Value i is data[i] if there is data, or else `scalar`.
  // An int64 is data[i] + base(), or else base() + i * step.
  struct Values {
    alignas(16) std::array<int64_t, 2> scalar = {};
    int64_t step = 0;
    const std::byte* data = nullptr;

    static Values Ramp(int64_t base, int64_t step) { return {.scalar = {base}, .step = step}; }
    int64_t base() const { return scalar[0]; }
    bool is_ramp() const { return data == nullptr; }
    bool is_uniform() const { return data == nullptr && step == 0; }
    const std::byte* bytes() const { return reinterpret_cast<const std::byte*>(scalar.data()); }
    std::byte* bytes() { return reinterpret_cast<std::byte*>(scalar.data()); }
    bool truth() const { return *bytes() != std::byte{0}; }
  };

  // The memory that a load or store touches in this block; none if `start` is null.
  struct Access {
    std::byte* start = nullptr;
    Places places;

    bool HasStride(int64_t stride) const {
      return start && places.stride == stride && !places.offsets && !places.guards;
    }
  };

  template <typename Finish>
  void ForEachBlock(int64_t first, int64_t last, const Finish& finish);
  void Advance();

  Values Evaluate(const Instruction& instruction);
  Values Load(const Instruction& load);
  Values Apply(const Instruction& apply);
  Values Check(const Instruction& check);
  Access Locate(int operand, int offset, int guard);

  // Index arithmetic, in evaluator_indices.cc. The last two may shorten the block.
  Values Linear(const Instruction& linear);
  Values Divide(const Instruction& divide, int64_t divisor);  // Requires divisor > 0.
  bool CompareRamps(const Instruction& apply, Values& result);
  bool CutTo(int64_t count);

  // An instruction's values as an array, which they are written out to if need be.
  template <typename T = std::byte>
  const T* Elements(int id) {
    return reinterpret_cast<const T*>(Spread(id));
  }
  const std::byte* Spread(int id);

  template <typename T = std::byte>
  T* Register(const Instruction& instruction) const {
    return reinterpret_cast<T*>(registers_.data() + instruction.register_offset);
  }

  // Where to compute an instruction's values: its register, or straight into their store.
  std::byte* Destination(const Instruction& instruction);

  const Program& program_;
  Buffer registers_;
  absl::InlinedVector<std::byte*, 8> operands_;
  absl::InlinedVector<Values, 16> values_;

  // The block: its first point's place along the axes up to the block axis and within its row.
  plan::Shape place_;
  int64_t phase_ = 0;
  int64_t count_ = 0;
};

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_EVALUATOR_H_
