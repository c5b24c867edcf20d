#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/std/utility>

#include "cuda/select_rows.h"

// A block takes a row. It narrows down on the k-th key a byte at a time, gathers the k best, and
// sorts only those.
namespace phasor::cuda {
namespace {

constexpr int kLongestRow = 1 << 16;
constexpr int kMostShared = 2048;  // More of the best are kept in scratch memory.
// Sorting them there is slow, and pays only if there are rows for most multiprocessors.
constexpr int kMostSelected = 16384;
constexpr int kManyRows = 100;
constexpr int kByteValues = 256;

template <int kThreads>
using Scan = cub::BlockScan<int, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;

struct Candidate {
  __device__ bool operator<(const Candidate& other) const {
    return key != other.key ? key > other.key : place < other.place;
  }

  int64_t key;
  int64_t place;
};

// Divides keys by their distance from the greatest, less its last `shift` bits. Those below `head`
// are among the best, and so are the first `wanted` of the `tied` that equal it.
struct Bar {
  __device__ uint64_t HeadOf(int64_t key) const {
    return (uint64_t(greatest) - uint64_t(key)) >> shift;
  }

  int64_t greatest;
  int shift;
  uint64_t head;
  int wanted;
  int tied;
};

// The bar at which all keys are tied. Only thread 0 gets it.
template <int kThreads>
__device__ Bar WidestBar(const int64_t* keys, int length, int k) {
  using Reduce = cub::BlockReduce<longlong2, kThreads>;
  __shared__ typename Reduce::TempStorage storage;
  const auto join = [](longlong2 a, longlong2 b) {
    return longlong2{min(a.x, b.x), max(a.y, b.y)};
  };
  longlong2 range = {keys[0], keys[0]};
#pragma unroll 4
  for (int i = threadIdx.x; i < length; i += kThreads) range = join(range, {keys[i], keys[i]});
  range = Reduce(storage).Reduce(range, join);
  const int bits = 64 - __clzll(uint64_t(range.y) - uint64_t(range.x));
  return {.greatest = range.y, .shift = bits, .wanted = k, .tied = length};
}

// Ends when all tied keys are wanted, or are equal.
template <int kThreads>
__device__ Bar FindBar(const int64_t* keys, int length, int k) {
  __shared__ typename Scan<kThreads>::TempStorage storage;
  static_assert(kThreads >= kByteValues);
  __shared__ int counts[kByteValues];
  __shared__ Bar shared_bar;
  const int thread = threadIdx.x;
  const Bar widest = WidestBar<kThreads>(keys, length, k);
  if (thread == 0) shared_bar = widest;
  while (true) {
    if (thread < kByteValues) counts[thread] = 0;
    __syncthreads();
    Bar bar = shared_bar;
    if (bar.shift == 0 || (bar.wanted == bar.tied && bar.shift < 64)) return bar;
    const int bits = min(bar.shift, 8);
    bar.shift -= bits;
    bar.head <<= bits;
#pragma unroll 4
    for (int i = thread; i < length; i += kThreads) {
      const uint64_t byte = bar.HeadOf(keys[i]) - bar.head;
      if (byte >> bits == 0) atomicAdd(&counts[byte], 1);
    }
    __syncthreads();
    const int count = thread < kByteValues ? counts[thread] : 0;
    int before = 0;
    Scan<kThreads>(storage).ExclusiveSum(count, before);
    if (before < bar.wanted && bar.wanted <= before + count) {
      shared_bar = {bar.greatest, bar.shift, bar.head + thread, bar.wanted - before, count};
    }
  }
}

// Fills the start of `best` with the keys that pass the bar, in any order.
template <int kThreads>
__device__ void Gather(const int64_t* keys, int length, Bar bar, Candidate* best) {
  __shared__ typename Scan<kThreads>::TempStorage storage;
  __shared__ int size;
  if (threadIdx.x == 0) size = 0;
  __syncthreads();
  int seen = 0;  // Tied keys, if some must be left out.
  for (int first = 0; first < length; first += kThreads) {
    const int place = first + threadIdx.x;
    const int64_t key = keys[min(place, length - 1)];
    const bool tied = place < length && bar.HeadOf(key) == bar.head;
    int earlier = seen;
    if (bar.wanted < bar.tied && seen < bar.wanted) {
      int count = 0;
      Scan<kThreads>(storage).ExclusiveSum(tied, earlier, count);
      earlier += seen;
      seen += count;
      __syncthreads();
    }
    if (tied ? earlier < bar.wanted : place < length && bar.HeadOf(key) < bar.head) {
      best[atomicAdd(&size, 1)] = {key, place};
    }
  }
}

// Batcher's bitonic sort, in the form whose exchanges all point one way, which suits any `count`.
template <int kThreads>
__device__ void Sort(Candidate* best, int count) {
  for (int run = 1; run < count; run *= 2) {
    for (int gap = run; gap > 0; gap /= 2) {
      __syncthreads();
      for (int pair = threadIdx.x; pair + (pair & -gap) < count; pair += kThreads) {
        const int low = pair + (pair & -gap);
        const int high = gap == run ? low ^ (2 * run - 1) : low + gap;
        if (high < count && best[high] < best[low]) ::cuda::std::swap(best[low], best[high]);
      }
    }
  }
  __syncthreads();
}

template <int kThreads>
__global__ void __launch_bounds__(kThreads)
    SelectKernel(int64_t* keys, int length, int k, int64_t* output) {
  extern __shared__ Candidate shared[];
  auto* scratch = reinterpret_cast<Candidate*>(keys + int64_t{gridDim.x} * length);
  Candidate* best = k <= kMostShared ? shared : scratch + int64_t{blockIdx.x} * k;
  keys += int64_t{blockIdx.x} * length;
  Gather<kThreads>(keys, length, FindBar<kThreads>(keys, length, k), best);
  Sort<kThreads>(best, k);
  for (int i = threadIdx.x; i < k; i += kThreads) {
    output[int64_t{blockIdx.x} * k + i] = best[i].place;
  }
}

template <int kThreads>
cudaError_t Launch(cudaStream_t stream, const TopK& top, int64_t* keys, int64_t* output) {
  const size_t shared_bytes = top.k <= kMostShared ? top.k * sizeof(Candidate) : 0;
  SelectKernel<kThreads>
      <<<top.rows, kThreads, shared_bytes, stream>>>(keys, top.length, top.k, output);
  return cudaGetLastError();
}

}  // namespace

bool CanSelectRows(const TopK& top) {
  return top.length <= kLongestRow && top.k <= (top.rows < kManyRows ? kMostShared : kMostSelected);
}

int64_t SelectionBytes(const TopK& top) {
  return top.k <= kMostShared ? 0 : top.rows * top.k * sizeof(Candidate);
}

cudaError_t SelectRows(cudaStream_t stream, const TopK& top, int64_t* keys, int64_t* output) {
  constexpr int kLongRow = 4096;
  return top.length < kLongRow ? Launch<256>(stream, top, keys, output)
                               : Launch<1024>(stream, top, keys, output);
}

}  // namespace phasor::cuda
