#include "backends/open_device.h"

#include <utility>

#include "cpu/cpu_device.h"
#include "cuda/cuda_device.h"

namespace phasor::backends {
namespace {

using DeviceOr = absl::StatusOr<std::unique_ptr<device::Device>>;

DeviceOr OpenGpu([[maybe_unused]] int64_t shared_memory_limit) {
#if PHASOR_CUDA
  return cuda::OpenDevice({shared_memory_limit});
#else
  return absl::NotFoundError(
      "this program was built without CUDA; build it with the CUDA 13 toolkit installed, or use "
      "--backend cpu");
#endif
}

DeviceOr OpenCpu() {
#if PHASOR_CPU
  return cpu::OpenDevice();
#else
  return absl::NotFoundError("this program was built without the CPU back end");
#endif
}

}  // namespace

DeviceOr OpenDevice(std::string_view name, int64_t shared_memory_limit) {
  if (name == "cpu") return OpenCpu();
  if (name == "cuda") return OpenGpu(shared_memory_limit);
  if (name != "auto") return absl::InvalidArgumentError("the back end must be auto, cuda or cpu");
  DeviceOr gpu = OpenGpu(shared_memory_limit);
  if (!absl::IsNotFound(gpu.status())) return gpu;
  DeviceOr cpu = OpenCpu();
  return absl::IsNotFound(cpu.status()) ? std::move(gpu) : std::move(cpu);
}

}  // namespace phasor::backends
