#ifndef PHASOR_RUNTIME_PINNED_POOL_H_
#define PHASOR_RUNTIME_PINNED_POOL_H_

#include <cstdint>
#include <mutex>
#include <vector>

#include "device/device.h"
#include "runtime/host_bytes.h"
#include "runtime/limits.h"

namespace phasor::runtime {

// Blocks of pinned memory, all of one size, made as they are first needed and never freed before
// the pool, which must outlive them. Thread-safe.
class PinnedPool {
 public:
  static constexpr int64_t kBlockBytes = kMiB;

  PinnedPool(device::Device& device, int64_t capacity) : device_(device), capacity_(capacity) {}

  // Memory for `size` <= kBlockBytes bytes, not cleared. It is ordinary memory if `size` is too
  // small to be worth a block or the pool is used up, so a full pool only slows transfers down.
  Piece Take(int64_t size);

  // Pinned so far.
  int64_t bytes() const;

 private:
  std::byte* TakeBlock();

  device::Device& device_;
  const int64_t capacity_;
  mutable std::mutex mutex_;
  int64_t bytes_ = 0;
  std::vector<device::Memory> slabs_;
  std::vector<std::byte*> free_;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_PINNED_POOL_H_
