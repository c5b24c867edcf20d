#ifndef PHASOR_CUDA_TOP_K_ENTRIES_CUH_
#define PHASOR_CUDA_TOP_K_ENTRIES_CUH_

#include <cstdint>
#include <cuda/std/limits>
#include <type_traits>

namespace phasor::cuda {

// Rows of keys, read as entries. An entry is how far its key lies below the greatest that there
// could be, followed by its place. So a row's entries all differ, and the least are the best.
//
// `Entry` is unsigned, with room for a row's number above bits(), and a bit to spare.
template <typename Key, typename Entry>
struct Entries {
  __host__ __device__ int bits() const { return 8 * sizeof(Key) + place_bits; }

  __device__ Entries FromRow(int64_t row) const {
    return {keys + row * length, length, k, place_bits};
  }

  __device__ Entry Join(Key key, int64_t place) const {
    using Bits = std::make_unsigned_t<Key>;
    return Entry(Bits(::cuda::std::numeric_limits<Key>::max()) - Bits(key)) << place_bits |
           uint64_t(place);
  }

  __device__ int64_t PlaceOf(Entry entry) const {
    return int64_t(entry) & ((int64_t{1} << place_bits) - 1);
  }

  // Shares out a range of the first row among kThreads. Each has several loads in flight, which
  // the compiler would not move past what `use` writes.
  template <int kThreads, typename Use>
  __device__ void ForEach(int64_t first, int64_t end, const Use& use) const {
    constexpr int kLoads = sizeof(Key) > 4 ? 4 : 8;
    const int count = end - first;
    for (int start = threadIdx.x; start < count; start += kLoads * kThreads) {
      Key loaded[kLoads];
#pragma unroll
      for (int i = 0; i < kLoads; ++i) {
        if (start + i * kThreads < count) loaded[i] = (keys + first + start)[i * kThreads];
      }
#pragma unroll
      for (int i = 0; i < kLoads; ++i) {
        if (start + i * kThreads < count) use(Join(loaded[i], first + (start + i * kThreads)));
      }
    }
  }

  const Key* keys;
  int64_t length;
  int64_t k;
  int place_bits;
};

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_TOP_K_ENTRIES_CUH_
