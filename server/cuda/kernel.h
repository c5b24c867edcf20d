#ifndef PHASOR_CUDA_KERNEL_H_
#define PHASOR_CUDA_KERNEL_H_

#include <cuda_runtime_api.h>

#include <memory>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "cuda/kernel_call.h"
#include "cuda/owned.h"

namespace phasor::cuda {

// A generated kernel, compiled and loaded. Any thread may launch it.
class Kernel {
 public:
  // An operand, as the kernel takes it.
  struct Pointer {
    void* first_task;
    int64_t task_bytes;
  };

  // Blocks until the kernel is on the GPU, so that no launch has to wait for it.
  static absl::StatusOr<std::shared_ptr<const Kernel>> Create(const KernelSource& source,
                                                              int capability);

  absl::Status Launch(cudaStream_t stream, int64_t blocks, int tasks, kernel::Arguments arguments,
                      absl::Span<Pointer> operands) const;

 private:
  absl::Status UploadTwiddles(const KernelSource& source);

  Owned<cudaLibrary_t, cudaLibraryUnload> library_;
  cudaKernel_t function_ = nullptr;
  Owned<void*, cudaFree> twiddles_;
  int threads_ = 0;
  int shared_bytes_ = 0;
};

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_KERNEL_H_
