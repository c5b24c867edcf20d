#ifndef PHASOR_CLIENT_SRC_BUFFER_CACHE_H_
#define PHASOR_CLIENT_SRC_BUFFER_CACHE_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>

#include "absl/status/statusor.h"
#include "client/src/process.h"
#include "phasor/array.h"

namespace phasor::sdk {

// An array laid out like `layout`, with elements not yet written, or RESOURCE_EXHAUSTED.
absl::StatusOr<Array> AllocateArray(ArrayView layout);

// Keeps large arrays' memory for reuse, because the kernel takes longer to fault fresh pages in
// than a transfer takes to fill them. Thread-safe. Must be held by a shared_ptr; its arrays may
// outlive it.
class BufferCache : public std::enable_shared_from_this<BufferCache> {
 public:
  // Below this, malloc reuses memory by itself.
  static constexpr int64_t kSmallestCached = 128 << 10;

  // As AllocateArray.
  absl::StatusOr<Array> Allocate(ArrayView layout);

  absl::StatusOr<Array> CopyOf(const ArrayView& view);

 private:
  void Put(Array block);

  Process process_;
  std::mutex mutex_;
  std::deque<Array> idle_;  // Oldest first.
  int64_t idle_bytes_ = 0;
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_BUFFER_CACHE_H_
