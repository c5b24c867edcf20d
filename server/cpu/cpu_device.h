#ifndef PHASOR_CPU_CPU_DEVICE_H_
#define PHASOR_CPU_CPU_DEVICE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "device/device.h"

namespace phasor::cpu {

struct Options {
  int threads = 0;  // 0 for every core that the process may use.
};

// The back end on FFTW and vector loops. Its free memory respects the container's limit.
absl::StatusOr<std::unique_ptr<device::Device>> OpenDevice(const Options& options = {});

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_CPU_DEVICE_H_
