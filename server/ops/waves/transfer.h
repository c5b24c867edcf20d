#ifndef PHASOR_OPS_WAVES_TRANSFER_H_
#define PHASOR_OPS_WAVES_TRANSFER_H_

#include "absl/container/inlined_vector.h"
#include "ops/waves/boundary.h"
#include "ops/waves/formulas.h"
#include "ops/waves/optics.h"
#include "plan/graph.h"

namespace phasor::ops::waves {

// A transfer function is kept as factors, so that it is multiplied out only where it is used.
// Fresnel's without the aperture has two: a vector along the rows, then one along the columns.
using Factors = absl::InlinedVector<plan::Value, 4>;

// `gain` times the transfer function at `k`, for each distance of `optics`. Where `boundary` has
// methods, `k` must be the frequencies of its grid.
Factors TransferFactors(const Optics& optics, const Frequencies& k, plan::DType dtype,
                        double gain = 1, const Boundary& boundary = {});

plan::Value Product(const Factors& factors);

// What undoes the scaling of a forward and an inverse transform over a grid.
inline double RoundTripGain(const GridShape& shape) {
  return 1 / static_cast<double>(shape[0] * shape[1]);
}

}  // namespace phasor::ops::waves

#endif  // PHASOR_OPS_WAVES_TRANSFER_H_
