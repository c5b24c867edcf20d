#ifndef PHASOR_OPS_STEPS_H_
#define PHASOR_OPS_STEPS_H_

#include "absl/status/statusor.h"
#include "ops/context.h"
#include "phasor/v1/program.pb.h"

// The operations that exist only as steps of a program.
namespace phasor::ops {

// In rearrange.cc.
absl::StatusOr<Outputs> LowerReshape(const v1::Reshape& reshape, const Context& context);
absl::StatusOr<Outputs> LowerTranspose(const v1::Transpose& transpose, const Context& context);
absl::StatusOr<Outputs> LowerSlice(const v1::Slice& slice, const Context& context);
absl::StatusOr<Outputs> LowerTake(const v1::Take& take, const Context& context);
absl::StatusOr<Outputs> LowerPad(const v1::Pad& pad, const Context& context);
absl::StatusOr<Outputs> LowerShift(const v1::Shift& shift, const Context& context);
absl::StatusOr<Outputs> LowerCast(const v1::Cast& cast, const Context& context);

// In grid.cc.
absl::StatusOr<Outputs> LowerGrid(const v1::Grid& grid, const Context& context);

// In reduce.cc.
absl::StatusOr<Outputs> LowerReduce(const v1::Reduce& reduce, const Context& context);
absl::StatusOr<Outputs> LowerTopK(const v1::TopK& top_k, const Context& context);
absl::StatusOr<Outputs> LowerHistogram(const v1::Histogram& histogram, const Context& context);

}  // namespace phasor::ops

#endif  // PHASOR_OPS_STEPS_H_
