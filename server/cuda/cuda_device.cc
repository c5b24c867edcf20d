#include "cuda/cuda_device.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "cuda/cuda_executable.h"
#include "cuda/cuda_stream.h"
#include "cuda/find_gpu.h"
#include "cuda/owned.h"
#include "cuda/tile_layout.h"

namespace phasor::cuda {
namespace {

class CudaDevice final : public device::Device {
 public:
  absl::Status Open(const cudaDeviceProp& gpu, const Options& options) {
    PHASOR_ASSIGN_OR_RETURN(pool_stream_, CreateOwnedStream());
    const cudaMemPoolProps pool = {.allocType = cudaMemAllocationTypePinned,
                                   .location = {cudaMemLocationTypeDevice, 0}};
    PHASOR_ASSIGN_OR_RETURN(pool_, Own<decltype(pool_)>(cudaMemPoolCreate, &pool));
    // The runtime's budget bounds what the pool can come to hold.
    uint64_t keep = std::numeric_limits<uint64_t>::max();
    PHASOR_RETURN_IF_CUDA_ERROR(
        cudaMemPoolSetAttribute(pool_.get(), cudaMemPoolAttrReleaseThreshold, &keep));

    toolchain_.capability = gpu.major * 10 + gpu.minor;
    toolchain_.shared_bytes = static_cast<int64_t>(gpu.sharedMemPerBlockOptin);
    if (options.shared_memory_limit > 0) {
      toolchain_.shared_bytes = std::min(toolchain_.shared_bytes, options.shared_memory_limit);
    }
    size_t free = 0;
    size_t total = 0;
    int clock_khz = 0;
    PHASOR_RETURN_IF_CUDA_ERROR(cudaMemGetInfo(&free, &total));
    PHASOR_RETURN_IF_CUDA_ERROR(cudaDeviceGetAttribute(&clock_khz, cudaDevAttrMemoryClockRate, 0));
    constexpr int64_t kSlowestWorkPerMs = 200'000'000;  // For GPUs that report no memory clock.
    properties_ = {
        .backend = "cuda",
        .name = gpu.name,
        .free_bytes = static_cast<int64_t>(free),
        .streams = 4,
        .work_per_ms = std::max(kSlowestWorkPerMs, int64_t{2} * clock_khz * gpu.memoryBusWidth / 8),
        .rules = RulesFor(toolchain_.shared_bytes),
    };
    return absl::OkStatus();
  }

  const Properties& properties() const override { return properties_; }

  // The pool's stream carries nothing else, so waiting for it makes the memory ready for any.
  absl::StatusOr<device::Memory> Allocate(int64_t bytes) override {
    void* pointer = nullptr;
    PHASOR_RETURN_IF_CUDA_ERROR(cudaMallocFromPoolAsync(&pointer, std::max<int64_t>(bytes, 1),
                                                        pool_.get(), pool_stream_.get()));
    device::Memory memory(static_cast<std::byte*>(pointer),
                          [this](std::byte* freed) { cudaFreeAsync(freed, pool_stream_.get()); });
    PHASOR_RETURN_IF_CUDA_ERROR(cudaStreamSynchronize(pool_stream_.get()));
    return memory;
  }

  absl::StatusOr<device::Memory> AllocatePinned(int64_t bytes) override {
    void* pointer = nullptr;
    PHASOR_RETURN_IF_CUDA_ERROR(
        cudaHostAlloc(&pointer, std::max<int64_t>(bytes, 1), cudaHostAllocMapped));
    return device::Memory(static_cast<std::byte*>(pointer), cudaFreeHost);
  }

  absl::StatusOr<device::Memory> Pin(void* pages, int64_t bytes) override {
    PHASOR_RETURN_IF_CUDA_ERROR(cudaHostRegister(pages, bytes, cudaHostRegisterMapped));
    void* pointer = nullptr;
    const cudaError_t error = cudaHostGetDevicePointer(&pointer, pages, 0);
    if (error != cudaSuccess) cudaHostUnregister(pages);
    PHASOR_RETURN_IF_CUDA_ERROR(error);
    return device::Memory(static_cast<std::byte*>(pointer),
                          [pages](std::byte*) { cudaHostUnregister(pages); });
  }

  absl::StatusOr<std::unique_ptr<device::Stream>> CreateStream(device::Priority priority) override {
    return CreateCudaStream(priority, properties_.work_per_ms);
  }

  absl::StatusOr<std::unique_ptr<device::Executable>> Compile(
      std::shared_ptr<const plan::Plan> plan, int tasks) override {
    return CudaExecutable::Create(std::move(plan), tasks, toolchain_);
  }

  CacheCounts cache_counts() const override {
    const CacheCounts kernels = toolchain_.kernels.counts();
    const CacheCounts ffts = toolchain_.ffts.counts();
    return {kernels.hits + ffts.hits, kernels.misses + ffts.misses};
  }

  // After a fatal error, every call into the context returns it.
  absl::Status Health() const override {
    const cudaError_t error = cudaStreamQuery(pool_stream_.get());
    return error == cudaErrorNotReady ? absl::OkStatus() : ToStatus(error);
  }

 private:
  Properties properties_;
  OwnedStream pool_stream_;
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
  Toolchain toolchain_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<device::Device>> OpenDevice(const Options& options) {
  PHASOR_ASSIGN_OR_RETURN(const cudaDeviceProp gpu, FindGpu());
  auto device = std::make_unique<CudaDevice>();
  PHASOR_RETURN_IF_ERROR(device->Open(gpu, options));
  return device;
}

}  // namespace phasor::cuda
