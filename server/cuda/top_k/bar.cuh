#ifndef PHASOR_CUDA_TOP_K_BAR_CUH_
#define PHASOR_CUDA_TOP_K_BAR_CUH_

#include <cub/block/block_scan.cuh>
#include <cuda/std/bit>

#include "cuda/top_k/entries.cuh"

namespace phasor::cuda {

// The first bits of a row's k-th entry, found a digit at a time. Entries that start with these bits
// or with lesser ones pass. All zeros is the bar that every entry passes.
template <typename Entry>
struct Bar {
  __device__ bool Admits(Entry entry, int entry_bits) const {
    return entry >> (entry_bits - bits) <= head;
  }

  Entry head;
  int bits;
  int64_t ahead;    // Entries that start with lesser bits.
  int64_t dropped;  // And those with greater ones.
};

// The two steps by which a block of kThreads finds a bar's next digit. Between them, `counts` holds
// how many of the entries that start with the bar's head go on with each digit.
template <int kThreads>
struct DigitSearch {
  static constexpr int kCountsPerThread = 8;
  static constexpr int kCounts = kThreads * kCountsPerThread;
  static constexpr int kDigitBits = ::cuda::std::countr_zero(unsigned{kCounts});

  template <typename Entry>
  static __device__ int NextBits(const Bar<Entry>& bar, int entry_bits) {
    return min(kDigitBits, entry_bits - bar.bits);
  }

  // Counts the places from `first` up to `end`, in shared memory.
  template <typename Key, typename Entry>
  static __device__ void Count(const Entries<Key, Entry>& row, const Bar<Entry>& bar, int64_t first,
                               int64_t end, unsigned* counts) {
    for (int i = threadIdx.x; i < kCounts; i += kThreads) counts[i] = 0;
    __syncthreads();
    const int bits = NextBits(bar, row.bits());
    const int shift = row.bits() - bar.bits - bits;
    const Entry least = bar.head << bits;
    row.template ForEach<kThreads>(first, end, [&](Entry entry) {
      const Entry digit = (entry >> shift) - least;
      if (digit < 1U << bits) atomicAdd(&counts[unsigned(digit)], 1);
    });
    __syncthreads();
  }

  // One thread sets `result` to `bar` with a digit more.
  template <typename Key, typename Entry, typename Count>
  static __device__ void Extend(const Entries<Key, Entry>& row, Bar<Entry> bar, const Count* counts,
                                Bar<Entry>& result) {
    using Scan = cub::BlockScan<Count, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename Scan::TempStorage storage;
    const int first = threadIdx.x * kCountsPerThread;
    Count sum = 0;
    for (int i = 0; i < kCountsPerThread; ++i) sum += counts[first + i];
    Count before = 0;
    Scan(storage).ExclusiveSum(sum, before);
    int64_t ahead = bar.ahead + before;
    if (ahead >= row.k || ahead + int64_t(sum) < row.k) return;
    int digit = first;
    while (ahead + int64_t(counts[digit]) < row.k) ahead += counts[digit++];
    const int bits = NextBits(bar, row.bits());
    result = {(bar.head << bits) + digit, bar.bits + bits, ahead,
              row.length - ahead - int64_t(counts[digit])};
  }
};

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_TOP_K_BAR_CUH_
