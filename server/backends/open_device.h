#ifndef PHASOR_BACKENDS_OPEN_DEVICE_H_
#define PHASOR_BACKENDS_OPEN_DEVICE_H_

#include <cstdint>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "device/device.h"

namespace phasor::backends {

// Opens the back end named "cuda" or "cpu". "auto" takes the GPU if there is one, and fails if
// that GPU is unusable, lest anyone run a hundred times slower unawares. NOT_FOUND for a back end
// that this build or machine lacks. `shared_memory_limit` is that of cuda::Options.
absl::StatusOr<std::unique_ptr<device::Device>> OpenDevice(std::string_view name,
                                                           int64_t shared_memory_limit = 0);

}  // namespace phasor::backends

#endif  // PHASOR_BACKENDS_OPEN_DEVICE_H_
