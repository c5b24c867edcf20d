#include "cuda/kernel.h"

#include <complex>
#include <limits>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "cuda/compiler.h"
#include "cuda/twiddles.h"

namespace phasor::cuda {

absl::StatusOr<std::shared_ptr<const Kernel>> Kernel::Create(const KernelSource& source,
                                                             int capability) {
  PHASOR_ASSIGN_OR_RETURN(const std::string image, CompileKernel(source.code, capability));
  auto kernel = std::make_shared<Kernel>();
  kernel->threads_ = source.threads;
  kernel->shared_bytes_ = source.shared_bytes;
  PHASOR_ASSIGN_OR_RETURN(
      kernel->library_, Own<decltype(library_)>(cudaLibraryLoadData, image.data(), nullptr, nullptr,
                                                0, nullptr, nullptr, 0));
  PHASOR_RETURN_IF_CUDA_ERROR(
      cudaLibraryGetKernel(&kernel->function_, kernel->library_.get(), "Run"));
  // Loading is lazy, and asking about a kernel is the documented way to force it.
  cudaFuncAttributes attributes;
  PHASOR_RETURN_IF_CUDA_ERROR(cudaFuncGetAttributes(&attributes, kernel->function_));
  PHASOR_RETURN_IF_CUDA_ERROR(cudaFuncSetAttribute(
      kernel->function_, cudaFuncAttributeMaxDynamicSharedMemorySize, source.shared_bytes));
  if (!source.twiddle_radices.empty()) PHASOR_RETURN_IF_ERROR(kernel->UploadTwiddles(source));
  return kernel;
}

absl::Status Kernel::UploadTwiddles(const KernelSource& source) {
  const std::vector<std::complex<double>> wide = TwiddleTable(source.twiddle_radices);
  const std::vector<std::complex<float>> narrow(wide.begin(), wide.end());
  const void* table =
      plan::IsSingle(source.twiddle_dtype) ? static_cast<const void*>(narrow.data()) : wide.data();
  const size_t bytes = wide.size() * plan::SizeOf(source.twiddle_dtype);
  PHASOR_ASSIGN_OR_RETURN(twiddles_, Own<decltype(twiddles_)>(cudaMalloc, bytes));
  PHASOR_RETURN_IF_CUDA_ERROR(cudaMemcpy(twiddles_.get(), table, bytes, cudaMemcpyHostToDevice));
  // A copy from ordinary memory may return once it is staged, and our streams do not wait for it.
  return ToStatus(cudaStreamSynchronize(cudaStreamLegacy));
}

absl::Status Kernel::Launch(cudaStream_t stream, int64_t blocks, int tasks,
                            kernel::Arguments arguments, absl::Span<Pointer> operands) const {
  if (blocks > std::numeric_limits<int32_t>::max()) {
    return absl::ResourceExhaustedError("a step has more elements than one launch can cover");
  }
  arguments.twiddles = twiddles_.get();
  absl::InlinedVector<void*, 16> parameters = {&arguments};
  for (Pointer& operand : operands) {
    parameters.push_back(&operand.first_task);
    parameters.push_back(&operand.task_bytes);
  }
  return ToStatus(cudaLaunchKernel(function_, dim3(blocks, tasks), dim3(threads_),
                                   parameters.data(), shared_bytes_, stream));
}

}  // namespace phasor::cuda
