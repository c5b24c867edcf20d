#include "client/src/buffer_cache.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace phasor::sdk {
namespace {

constexpr int64_t kHugePage = 2 << 20;
constexpr int64_t kMostIdleBytes = 256 << 20;

void* AllocateBytes(int64_t size) {
  if (size < kHugePage) return std::malloc(std::max<int64_t>(size, 1));
  void* data = nullptr;
  if (posix_memalign(&data, kHugePage, size) != 0) return nullptr;
  madvise(data, size, MADV_HUGEPAGE);
  return data;
}

}  // namespace

absl::StatusOr<Array> AllocateArray(ArrayView layout) {
  void* data = AllocateBytes(layout.size_bytes);
  if (data == nullptr) {
    return absl::ResourceExhaustedError(
        absl::StrCat("this process has no memory for an array of ", layout.size_bytes, " bytes"));
  }
  layout.data = data;
  return Array(std::move(layout), std::shared_ptr<void>(data, std::free));
}

absl::StatusOr<Array> BufferCache::Allocate(ArrayView layout) {
  const int64_t size = layout.size_bytes;
  if (size < kSmallestCached || size > kMostIdleBytes) return AllocateArray(std::move(layout));
  std::optional<Array> block;
  {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(idle_.rbegin(), idle_.rend(), [&](const Array& idle) {
      return idle.size_bytes() >= size && idle.size_bytes() <= size + size / 4;
    });
    if (found != idle_.rend()) {
      block = std::move(*found);
      idle_bytes_ -= block->size_bytes();
      idle_.erase(std::next(found).base());
    }
  }
  if (!block) {
    PHASOR_ASSIGN_OR_RETURN(block, AllocateArray(layout));
  }
  const void* data = layout.data = block->data();
  auto give_back = [cache = weak_from_this(), block = *std::move(block)](const void*) mutable {
    if (const std::shared_ptr<BufferCache> alive = cache.lock()) alive->Put(std::move(block));
  };
  return Array(std::move(layout), std::shared_ptr<const void>(data, std::move(give_back)));
}

absl::StatusOr<Array> BufferCache::CopyOf(const ArrayView& view) {
  PHASOR_ASSIGN_OR_RETURN(Array copy, Allocate(view));
  std::memcpy(copy.mutable_data(), view.data, view.size_bytes);
  return copy;
}

void BufferCache::Put(Array block) {
  if (!process_.IsCurrent()) return;  // The fork may have come while a thread held the mutex.
  const std::lock_guard lock(mutex_);
  idle_bytes_ += block.size_bytes();
  idle_.push_back(std::move(block));
  for (; idle_bytes_ > kMostIdleBytes; idle_.pop_front()) idle_bytes_ -= idle_.front().size_bytes();
}

}  // namespace phasor::sdk
