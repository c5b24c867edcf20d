#ifndef PHASOR_CUDA_CUDA_DEVICE_H_
#define PHASOR_CUDA_CUDA_DEVICE_H_

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "device/device.h"

namespace phasor::cuda {

struct Options {
  // Caps a block's shared memory, so that tests can stand in for a smaller GPU. 0 for no cap.
  int64_t shared_memory_limit = 0;
};

// The back end on cuFFT and generated kernels, on the first GPU that CUDA_VISIBLE_DEVICES leaves.
// NOT_FOUND if the machine has no NVIDIA GPU, and
// FAILED_PRECONDITION, naming what is needed, if it has one that cannot be used.
absl::StatusOr<std::unique_ptr<device::Device>> OpenDevice(const Options& options = {});

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_CUDA_DEVICE_H_
