#ifndef PHASOR_RUNTIME_HOST_BYTES_H_
#define PHASOR_RUNTIME_HOST_BYTES_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"

namespace phasor::runtime {

// A run of bytes, scattered over host memory that someone else owns.
using Views = absl::InlinedVector<absl::Span<const std::byte>, 2>;

// Host memory that lives as long as any copy of `data`.
struct Piece {
  std::shared_ptr<std::byte> data;
  int64_t size = 0;
};

using Pieces = absl::InlinedVector<Piece, 1>;

// Ordinary memory, not cleared.
inline Piece NewPiece(int64_t size) {
  auto memory = std::make_shared_for_overwrite<std::byte[]>(size);
  std::byte* data = memory.get();
  return {{std::move(memory), data}, size};
}

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_HOST_BYTES_H_
