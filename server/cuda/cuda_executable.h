#ifndef PHASOR_CUDA_CUDA_EXECUTABLE_H_
#define PHASOR_CUDA_CUDA_EXECUTABLE_H_

#include <cuda_runtime_api.h>

#include <functional>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "cuda/kernel.h"
#include "cuda/library_fft.h"
#include "cuda/shared_cache.h"
#include "device/executable.h"

namespace phasor::cuda {

// What the executables of one GPU share.
struct Toolchain {
  int capability = 0;
  int64_t shared_bytes = 0;  // The most that a block may have.
  SharedCache<Kernel> kernels{1024};
  static constexpr int64_t kTableBytesPerFft = 2 << 20;  // A plan with more counts as several.
  SharedCache<LibraryFft> ffts{128};
};

// A plan as kernel launches and library calls.
class CudaExecutable final : public device::Executable {
 public:
  // Compiles the plan's new kernels side by side. The result does not need `toolchain`.
  static absl::StatusOr<std::unique_ptr<CudaExecutable>> Create(
      std::shared_ptr<const plan::Plan> plan, int tasks, Toolchain& toolchain);

  absl::Status Launch(cudaStream_t stream, int step, const device::Bindings& bindings) const;

  int64_t table_bytes() const override { return table_bytes_; }

 private:
  using Action = std::function<absl::Status(cudaStream_t, const device::Bindings&)>;
  class Builder;

  CudaExecutable(std::shared_ptr<const plan::Plan> plan, int tasks)
      : Executable(std::move(plan), tasks) {}
  int64_t scratch_bytes() const override { return scratch_bytes_; }

  std::vector<std::vector<Action>> steps_;
  int64_t scratch_bytes_ = 0;
  int64_t table_bytes_ = 0;
};

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_CUDA_EXECUTABLE_H_
