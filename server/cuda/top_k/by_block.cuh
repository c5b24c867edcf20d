#ifndef PHASOR_CUDA_TOP_K_BY_BLOCK_CUH_
#define PHASOR_CUDA_TOP_K_BY_BLOCK_CUH_

#include <cub/block/block_merge_sort.cuh>
#include <cuda/std/functional>

#include "cuda/top_k/bar.cuh"

// A block takes a row. It raises a bar until those that pass fit in its registers, and sorts them.
namespace phasor::cuda::by_block {

inline constexpr int kUsualMostThreads = 512;
inline constexpr int kMostThreads = 1024;  // Their shared memory is more than the oldest GPUs have.

template <typename Entry>
inline constexpr int kHeld = 64 / sizeof(Entry);  // By each thread.

template <int kThreads, typename Entry>
union Shared {
  using Search = DigitSearch<kThreads>;
  using Sort = cub::BlockMergeSort<Entry, kThreads, kHeld<Entry>>;

  unsigned counts[Search::kCounts];
  Entry passed[kThreads * kHeld<Entry>];
  typename Sort::TempStorage sort;
};

template <int kThreads, typename Key, typename Entry>
__global__ void __launch_bounds__(kThreads) Kernel(Entries<Key, Entry> rows, int64_t* output) {
  using Search = typename Shared<kThreads, Entry>::Search;
  using Sort = typename Shared<kThreads, Entry>::Sort;
  extern __shared__ __uint128_t room[];
  auto& shared = reinterpret_cast<Shared<kThreads, Entry>&>(room);
  __shared__ Bar<Entry> next_bar;
  __shared__ int size;
  const Entries<Key, Entry> row = rows.FromRow(blockIdx.x);

  Bar<Entry> bar = {};
  while (row.length - bar.dropped > kThreads * kHeld<Entry>) {
    Search::Count(row, bar, 0, row.length, shared.counts);
    Search::Extend(row, bar, shared.counts, next_bar);
    __syncthreads();
    bar = next_bar;
  }

  if (threadIdx.x == 0) size = 0;
  __syncthreads();
  row.template ForEach<kThreads>(0, row.length, [&](Entry entry) {
    if (bar.Admits(entry, row.bits())) shared.passed[atomicAdd(&size, 1)] = entry;
  });
  __syncthreads();
  Entry held[kHeld<Entry>];
#pragma unroll
  for (int i = 0; i < kHeld<Entry>; ++i) {
    const int seat = i * kThreads + threadIdx.x;
    held[i] = seat < size ? shared.passed[seat] : ~Entry(0);
  }
  __syncthreads();
  Sort(shared.sort).Sort(held, ::cuda::std::less<Entry>());

#pragma unroll
  for (int i = 0; i < kHeld<Entry>; ++i) {
    const int rank = threadIdx.x * kHeld<Entry> + i;
    if (rank < row.k) output[blockIdx.x * row.k + rank] = row.PlaceOf(held[i]);
  }
}

// On a GPU whose blocks may have `shared_bytes` of shared memory.
template <typename Key, typename Entry>
bool Suits(const Entries<Key, Entry>& entries, int64_t shared_bytes) {
  constexpr int kLongestRow = 1 << 17;
  constexpr int64_t kMostBytes = sizeof(Shared<kMostThreads, Entry>) + 1024;  // With the rest.
  const int threads = shared_bytes >= kMostBytes ? kMostThreads : kUsualMostThreads;
  return entries.length <= kLongestRow && entries.k <= threads * kHeld<Entry>;
}

// Takes the smallest block that has room for k and is not long about reading a row, since a block
// sorts its empty seats too.
template <int kThreads = 32, typename Key, typename Entry>
cudaError_t Launch(cudaStream_t stream, const Entries<Key, Entry>& entries, int64_t rows,
                   int64_t* output) {
  if constexpr (kThreads < kMostThreads) {
    constexpr int kRowsToFillGpu = 500;
    const int most_keys_per_thread = rows < kRowsToFillGpu ? 32 : 256;
    const bool slow =
        kThreads < kUsualMostThreads && entries.length > kThreads * most_keys_per_thread;
    if (slow || entries.k > kThreads * kHeld<Entry>) {
      return Launch<kThreads * 2>(stream, entries, rows, output);
    }
  }
  constexpr int kBytes = sizeof(Shared<kThreads, Entry>);
  const auto kernel = Kernel<kThreads, Key, Entry>;
  if constexpr (kThreads == kMostThreads) {
    const cudaError_t error =
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes);
    if (error != cudaSuccess) return error;
  }
  kernel<<<rows, kThreads, kBytes, stream>>>(entries, output);
  return cudaGetLastError();
}

}  // namespace phasor::cuda::by_block

#endif  // PHASOR_CUDA_TOP_K_BY_BLOCK_CUH_
