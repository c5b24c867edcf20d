#ifndef PHASOR_OPS_ARRAYS_H_
#define PHASOR_OPS_ARRAYS_H_

#include <cstdint>
#include <string>

#include "plan/graph.h"

// Small array functions that several operations build from those of plan/.
namespace phasor::ops {

// Converts to the precision of the inexact `dtype`; a real value stays real.
plan::Value InPrecision(plan::Value value, plan::DType dtype);

// Where low <= value <= high. Requires one dtype: int64 or a float.
plan::Value IsBetween(plan::Value value, plan::Value low, plan::Value high);

// A caller's real data as int64. An element that is not a whole number from `low` to `high` gives 0
// and fails the call with `message`, as in Graph::Check.
plan::Value CheckedIntegers(plan::Value value, int64_t low, int64_t high, std::string message);

}  // namespace phasor::ops

#endif  // PHASOR_OPS_ARRAYS_H_
