#ifndef PHASOR_RUNTIME_SHARED_MEMORY_H_
#define PHASOR_RUNTIME_SHARED_MEMORY_H_

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "device/device.h"
#include "runtime/budget.h"
#include "runtime/file_descriptor.h"

namespace phasor::runtime {

// Zeroed, pinned memory that another process can map, and can neither shrink nor grow.
struct SharedMemory {
  // Counts against the owner's quota and the pinned limit until the last copy of `data` is gone.
  // Making and freeing it are slow. Requires size > 0.
  static absl::StatusOr<SharedMemory> Create(device::Device& device, Account& owner, int64_t size);

  FileDescriptor file;  // A sealed memfd. `data` outlives it.
  std::shared_ptr<std::byte> data;
  int64_t size = 0;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_SHARED_MEMORY_H_
