#ifndef PHASOR_CPU_FOLDS_H_
#define PHASOR_CPU_FOLDS_H_

#include <cstddef>
#include <cstdint>

#include "plan/node.h"

namespace phasor::cpu {

// The loops of a sum, an extreme or an argmax, over arrays of running results called lanes.
struct Fold {
  int64_t lane_size = 0;  // In bytes.

  void (*clear)(std::byte* lanes, int64_t count) = nullptr;

  // Takes value i, whose place is first_place + i, into lane i.
  void (*take)(std::byte* lanes, const std::byte* values, int64_t count,
               int64_t first_place) = nullptr;

  // If not null, a quicker way for one lane to take all the values, with the same places.
  void (*take_into_one)(std::byte* lane, const std::byte* values, int64_t count,
                        int64_t first_place) = nullptr;

  // Takes each of `others` into the lane of the same number.
  void (*merge)(std::byte* lanes, const std::byte* others, int64_t count) = nullptr;

  // Writes each lane's result. A place is first divided by `place_divisor`.
  void (*finish)(const std::byte* lanes, int64_t count, int64_t place_divisor,
                 std::byte* results) = nullptr;
};

// Requires a dtype that the reduction takes.
Fold FindFold(plan::Reduction reduction, plan::DType dtype);

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_FOLDS_H_
