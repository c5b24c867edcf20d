#include "cuda/find_gpu.h"

#include <fstream>
#include <string>

#include "absl/strings/str_format.h"
#include "cuda/status.h"

namespace phasor::cuda {
namespace {

constexpr const char* kDriverNeeded = "NVIDIA driver 580 or later, for CUDA 13";

std::string FirstWord(const std::filesystem::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

bool HasNvidiaGpu(const std::filesystem::path& pci_devices) {
  std::error_code no_list;
  for (const auto& device : std::filesystem::directory_iterator(pci_devices, no_list)) {
    const bool is_display = FirstWord(device.path() / "class").starts_with("0x03");
    if (is_display && FirstWord(device.path() / "vendor") == "0x10de") return true;
  }
  return false;
}

}  // namespace

absl::StatusOr<cudaDeviceProp> FindGpu(const std::filesystem::path& pci_devices) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) {
    if (!HasNvidiaGpu(pci_devices)) return absl::NotFoundError("this machine has no NVIDIA GPU");
    return absl::FailedPreconditionError(
        absl::StrFormat("an NVIDIA GPU is present but no driver is loaded; install %s, or in a "
                        "container pass --gpus all",
                        kDriverNeeded));
  }
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaErrorNoDevice) return absl::NotFoundError("no NVIDIA GPU is visible");
  if (error != cudaSuccess) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "the GPU cannot be used (%s): its driver offers CUDA %d.%d, and Phasor needs %s",
        cudaGetErrorString(error), driver / 1000, driver % 1000 / 10, kDriverNeeded));
  }
  cudaDeviceProp gpu;
  PHASOR_RETURN_IF_CUDA_ERROR(cudaGetDeviceProperties(&gpu, 0));
  if (gpu.major * 10 + gpu.minor < 75) {
    return absl::FailedPreconditionError(
        absl::StrFormat("%s has compute capability %d.%d, and Phasor needs 7.5 or later", gpu.name,
                        gpu.major, gpu.minor));
  }
  return gpu;
}

}  // namespace phasor::cuda
