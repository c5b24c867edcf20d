#include "runtime/pinned_pool.h"

#include <utility>

namespace phasor::runtime {
namespace {

constexpr int64_t kSlabBytes = 8 * PinnedPool::kBlockBytes;
constexpr int64_t kSmallestPinnedPiece = 32 * kKiB;

}  // namespace

Piece PinnedPool::Take(int64_t size) {
  std::byte* block = size < kSmallestPinnedPiece ? nullptr : TakeBlock();
  if (block == nullptr) return NewPiece(size);
  const auto put_back = [this](std::byte* used) {
    const std::lock_guard lock(mutex_);
    free_.push_back(used);
  };
  return {{block, put_back}, size};
}

int64_t PinnedPool::bytes() const {
  const std::lock_guard lock(mutex_);
  return bytes_;
}

std::byte* PinnedPool::TakeBlock() {
  std::unique_lock lock(mutex_);
  if (free_.empty()) {
    if (bytes_ + kSlabBytes > capacity_) return nullptr;
    bytes_ += kSlabBytes;
    lock.unlock();
    absl::StatusOr<device::Memory> slab = device_.AllocatePinned(kSlabBytes);
    lock.lock();
    if (!slab.ok()) {
      bytes_ -= kSlabBytes;
      return nullptr;
    }
    for (int64_t at = 0; at < kSlabBytes; at += kBlockBytes) free_.push_back(slab->get() + at);
    slabs_.push_back(*std::move(slab));
  }
  std::byte* block = free_.back();
  free_.pop_back();
  return block;
}

}  // namespace phasor::runtime
