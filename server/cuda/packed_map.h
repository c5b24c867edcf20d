#ifndef PHASOR_CUDA_PACKED_MAP_H_
#define PHASOR_CUDA_PACKED_MAP_H_

#include <optional>
#include <string>

#include "plan/plan.h"

namespace phasor::cuda {

// The methods that kernel::PackedMap needs of a `struct Formula`, if the Map loads single bytes and
// is plainly elementwise: each operand is a scalar or has one element for each point, in order.
std::optional<std::string> PrintPackMethods(const plan::Map& map);

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_PACKED_MAP_H_
