#ifndef PHASOR_CUDA_FIND_GPU_H_
#define PHASOR_CUDA_FIND_GPU_H_

#include <cuda_runtime_api.h>

#include <filesystem>

#include "absl/status/statusor.h"

namespace phasor::cuda {

// The first GPU's properties, or the error that OpenDevice promises. Without a driver, only the
// kernel's list of `pci_devices` can tell whether there is a GPU at all.
absl::StatusOr<cudaDeviceProp> FindGpu(
    const std::filesystem::path& pci_devices = "/sys/bus/pci/devices");

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_FIND_GPU_H_
