#include "cpu/memory_pool.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "absl/strings/str_cat.h"

namespace phasor::cpu {
namespace {

// Below this, malloc reuses memory well enough.
constexpr int64_t kLeastMappedBytes = int64_t{128} << 10;
constexpr int64_t kBlockGranule = int64_t{64} << 10;
constexpr size_t kMostIdleBlocks = 64;

absl::Status OutOfMemory(int64_t bytes) {
  return absl::ResourceExhaustedError(
      absl::StrCat("the worker could not allocate ", bytes, " bytes; send smaller arrays"));
}

}  // namespace

MemoryPool::~MemoryPool() {
  for (const Block& block : idle_) munmap(block.data, block.bytes);
}

absl::StatusOr<device::Memory> MemoryPool::Allocate(int64_t bytes) {
  if (bytes < kLeastMappedBytes) {
    void* data = std::aligned_alloc(device::kAlignment,
                                    plan::RoundUp(std::max<int64_t>(bytes, 1), device::kAlignment));
    if (data == nullptr) return OutOfMemory(bytes);
    return device::Memory(static_cast<std::byte*>(data), [](std::byte* p) { std::free(p); });
  }
  const int64_t rounded = plan::RoundUp(bytes, kBlockGranule);
  std::byte* data = TakeIdle(rounded);
  if (data == nullptr) data = MapFresh(rounded);
  if (data == nullptr) return OutOfMemory(bytes);
  return device::Memory(data, [this, rounded](std::byte* p) { Release({p, rounded}); });
}

int64_t MemoryPool::idle_bytes() const {
  const std::lock_guard lock(mutex_);
  return idle_bytes_;
}

std::byte* MemoryPool::TakeIdle(int64_t bytes) {
  const std::lock_guard lock(mutex_);
  // The newest is the likeliest to be in a cache.
  const auto found = std::find_if(idle_.rbegin(), idle_.rend(),
                                  [&](const Block& block) { return block.bytes == bytes; });
  if (found == idle_.rend()) return nullptr;
  std::byte* data = found->data;
  idle_.erase(std::next(found).base());
  idle_bytes_ -= bytes;
  return data;
}

std::byte* MemoryPool::MapFresh(int64_t bytes) {
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) return nullptr;
  madvise(data, bytes, MADV_HUGEPAGE);  // Only a hint, so failure does no harm.
  {
    const std::lock_guard lock(mutex_);
    mapped_bytes_ += bytes;
  }
  Trim();
  return static_cast<std::byte*>(data);
}

void MemoryPool::Release(Block block) {
  {
    const std::lock_guard lock(mutex_);
    // One that can never stay goes first, so that it does not push out the others.
    idle_.insert(block.bytes > limits_.idle_bytes ? idle_.begin() : idle_.end(), block);
    idle_bytes_ += block.bytes;
  }
  Trim();
}

void MemoryPool::Trim() {
  std::unique_lock lock(mutex_);
  while (!idle_.empty() && (idle_.size() > kMostIdleBlocks || idle_bytes_ > limits_.idle_bytes ||
                            mapped_bytes_ > limits_.total_bytes)) {
    const Block block = idle_.front();
    idle_.pop_front();
    idle_bytes_ -= block.bytes;
    mapped_bytes_ -= block.bytes;
    lock.unlock();
    munmap(block.data, block.bytes);
    lock.lock();
  }
}

}  // namespace phasor::cpu
