#ifndef PHASOR_CPU_TWIDDLES_H_
#define PHASOR_CPU_TWIDDLES_H_

#include <cstddef>
#include <cstdint>

#include "cpu/op_loops.h"
#include "plan/node.h"

namespace phasor::cpu {

// The factors between the two passes of a long DFT. They are made as needed, since a table of them
// would be as large as the data. Immutable.
class Twiddles {
 public:
  // Requires a complex dtype.
  Twiddles(plan::DType dtype, plan::Direction direction, int64_t length, int64_t count);

  // Multiplies values[k] by w^(row * k) for k < count, where w is the root of unity of a DFT of
  // `length`.
  void Apply(int64_t row, std::byte* values) const;

 private:
  bool inverse_;
  int64_t length_;
  int64_t count_;
  OpLoop phasors_;
  void (*multiply_)(const double* roots, int64_t count, std::byte* values);
};

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_TWIDDLES_H_
