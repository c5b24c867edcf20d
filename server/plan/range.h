#ifndef PHASOR_PLAN_RANGE_H_
#define PHASOR_PLAN_RANGE_H_

#include <algorithm>
#include <cstdint>
#include <vector>

#include "plan/formula.h"

namespace phasor::plan {

// Bounds on the values of an int64 term, inclusive. By default nothing is known.
struct Range {
  static constexpr int64_t kUnknown = int64_t{1} << 60;

  int64_t low = -kUnknown;
  int64_t high = kUnknown;

  bool known() const { return magnitude() < kUnknown; }
  int64_t magnitude() const { return std::max(-low, high); }
  bool Within(int64_t first, int64_t last) const { return first <= low && high <= last; }
};

// The range of `term` over `domain`, given those of the terms before it.
Range RangeOf(const Term& term, const Shape& domain, const std::vector<Range>& earlier);

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_RANGE_H_
