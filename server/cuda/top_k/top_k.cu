#include <cub/device/device_for.cuh>
#include <cuda/std/bit>

#include "cuda/top_k/by_block.cuh"
#include "cuda/top_k/by_grid.cuh"
#include "cuda/top_k/top_k.h"

namespace phasor::cuda {
namespace {

constexpr int kLongestCounted = 128;

// In a short row, each key counts those that beat it.
template <typename Key>
struct PlaceByRank {
  __device__ void operator()(int64_t i) const {
    const int64_t row = i / length;
    const int place = static_cast<int>(i - row * length);
    const Key key = keys[i];
    int rank = 0;
    for (int other = 0; other < length; ++other) {
      const Key rival = keys[row * length + other];
      rank += rival > key || (rival == key && other < place);
    }
    if (rank < k) output[row * k + rank] = place;
  }
  const Key* keys;
  int length;
  int k;
  int64_t* output;
};

int BitsToNumber(int64_t count) { return ::cuda::std::bit_width(uint64_t(count - 1)); }

// Only sets `bytes` if there is no `scratch`.
template <typename Key, typename Entry>
cudaError_t RunAs(const TopK& top, cudaStream_t stream, std::byte* scratch, int64_t& bytes,
                  int64_t* output) {
  const auto* keys = reinterpret_cast<const Key*>(scratch);
  const Entries<Key, Entry> entries = {keys, top.length, top.k, BitsToNumber(top.length)};
  if (!by_block::Suits(entries, top.shared_bytes)) {
    return by_grid::Selection(entries, top.rows, BitsToNumber(top.rows))
        .Run(stream, scratch, bytes, output);
  }
  bytes = top.rows * top.length * sizeof(Key);
  if (scratch == nullptr) return cudaSuccess;
  if (top.length > kLongestCounted) return by_block::Launch(stream, entries, top.rows, output);
  return cub::DeviceFor::Bulk(top.rows * top.length,
                              PlaceByRank<Key>{keys, int(top.length), int(top.k), output}, stream);
}

auto* RunnerFor(const TopK& top) {
  if (top.key_bytes == sizeof(uint8_t)) return &RunAs<uint8_t, uint64_t>;
  if (top.key_bytes == sizeof(int64_t)) return &RunAs<int64_t, __uint128_t>;
  const bool fits = BitsToNumber(top.rows) + BitsToNumber(top.length) < 32;
  return fits ? &RunAs<int32_t, uint64_t> : &RunAs<int32_t, __uint128_t>;
}

}  // namespace

cudaError_t TopK::ScratchBytes(int64_t& bytes) const {
  return RunnerFor(*this)(*this, nullptr, nullptr, bytes, nullptr);
}

cudaError_t TopK::Launch(cudaStream_t stream, std::byte* scratch, int64_t* output) const {
  int64_t bytes = 0;
  return RunnerFor(*this)(*this, stream, scratch, bytes, output);
}

}  // namespace phasor::cuda
