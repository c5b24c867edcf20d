#ifndef PHASOR_CPU_MEMORY_POOL_H_
#define PHASOR_CPU_MEMORY_POOL_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>

#include "absl/status/statusor.h"
#include "device/device.h"

namespace phasor::cpu {

// Hands out host memory. Large blocks are mapped on huge pages, and the latest freed ones are kept
// for reuse, since the kernel takes longer to clear fresh pages than most steps take to fill them.
// Thread-safe. Must outlive its memory.
class MemoryPool {
 public:
  struct Limits {
    int64_t idle_bytes = 0;   // The most that is kept while unused.
    int64_t total_bytes = 0;  // Nothing is kept that would bring the large blocks above this.
  };

  explicit MemoryPool(Limits limits) : limits_(limits) {}
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool();

  // RESOURCE_EXHAUSTED if the system refuses.
  absl::StatusOr<device::Memory> Allocate(int64_t bytes);

  int64_t idle_bytes() const;

 private:
  struct Block {
    std::byte* data;
    int64_t bytes;
  };

  std::byte* TakeIdle(int64_t bytes);
  std::byte* MapFresh(int64_t bytes);
  void Release(Block block);
  void Trim();

  Limits limits_;
  mutable std::mutex mutex_;
  std::deque<Block> idle_;  // Oldest first.
  int64_t idle_bytes_ = 0;
  int64_t mapped_bytes_ = 0;
};

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_MEMORY_POOL_H_
