#ifndef PHASOR_PLAN_REDUCTIONS_H_
#define PHASOR_PLAN_REDUCTIONS_H_

#include "plan/graph.h"

// Each removes `axes`, which count from 0 and are distinct. Reduction gives the details.
namespace phasor::plan {

// kSum takes int64, floats and complex values; kMin, kMax and kArgMax take int64 and floats, and
// require something to reduce. kArgMax gives int64, the others the value's dtype.
Value Reduce(Value value, Reduction reduction, Axes axes);

// Counts of int64 bin numbers, as int64 along a new last axis. Requires bins >= 1.
Value Histogram(Value bin, Axes axes, int64_t bins);

// The places of the k greatest along `axis`, as int64 along a new last axis. NaN is greatest.
// Requires real values, and 1 <= k <= n.
Value TopK(Value value, int axis, int64_t k);

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_REDUCTIONS_H_
