#ifndef PHASOR_CUDA_STATUS_H_
#define PHASOR_CUDA_STATUS_H_

#include <cuda_runtime_api.h>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace phasor::cuda {

// RESOURCE_EXHAUSTED for a lack of memory, and INTERNAL for any other error.
inline absl::Status ToStatus(cudaError_t error) {
  if (error == cudaSuccess) return absl::OkStatus();
  cudaGetLastError();  // Or a library's next look at it would blame its own call.
  const absl::StatusCode code = error == cudaErrorMemoryAllocation
                                    ? absl::StatusCode::kResourceExhausted
                                    : absl::StatusCode::kInternal;
  return {code, absl::StrCat("CUDA: ", cudaGetErrorString(error))};
}

}  // namespace phasor::cuda

#define PHASOR_RETURN_IF_CUDA_ERROR(call) PHASOR_RETURN_IF_ERROR(::phasor::cuda::ToStatus(call))

#endif  // PHASOR_CUDA_STATUS_H_
