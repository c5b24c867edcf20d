#ifndef PHASOR_CUDA_CUDA_STREAM_H_
#define PHASOR_CUDA_CUDA_STREAM_H_

#include <memory>

#include "absl/status/statusor.h"
#include "device/device.h"

namespace phasor::cuda {

// A stream for CudaExecutables, on a GPU that does `work_per_ms` of plan::Step::work.
absl::StatusOr<std::unique_ptr<device::Stream>> CreateCudaStream(device::Priority priority,
                                                                 int64_t work_per_ms);

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_CUDA_STREAM_H_
