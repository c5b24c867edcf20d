#ifndef PHASOR_CUDA_TOP_K_BY_GRID_CUH_
#define PHASOR_CUDA_TOP_K_BY_GRID_CUH_

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <cub/device/device_for.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/cmath>

#include "cuda/top_k/bar.cuh"

// Blocks share each row, and raise its bar until exactly k pass. One sort then orders those of all
// rows, so the time is the same whether rows are many or few.
namespace phasor::cuda::by_grid {

inline constexpr int kThreads = 256;
inline constexpr int64_t kKeysPerBlock = 16384;
using Search = DigitSearch<kThreads>;

// Starts as zeros.
template <typename Entry>
struct RowState {
  Bar<Entry> bar;
  unsigned long long counts[Search::kCounts];
};

template <typename Key, typename Entry>
__global__ void __launch_bounds__(kThreads)
    CountKernel(Entries<Key, Entry> rows, unsigned parts, RowState<Entry>* states) {
  __shared__ unsigned counts[Search::kCounts];
  RowState<Entry>& state = states[blockIdx.x / parts];
  const Bar<Entry> bar = state.bar;
  if (rows.length - bar.dropped == rows.k) return;
  const int64_t first = blockIdx.x % parts * kKeysPerBlock;
  Search::Count(rows.FromRow(blockIdx.x / parts), bar, first,
                min(first + kKeysPerBlock, rows.length), counts);
  for (int i = threadIdx.x; i < Search::kCounts; i += kThreads) {
    if (counts[i] != 0) atomicAdd(&state.counts[i], counts[i]);
  }
}

template <typename Key, typename Entry>
__global__ void __launch_bounds__(kThreads)
    ExtendKernel(Entries<Key, Entry> rows, RowState<Entry>* states) {
  RowState<Entry>& state = states[blockIdx.x];
  const Bar<Entry> bar = state.bar;
  if (rows.length - bar.dropped == rows.k) return;
  Search::Extend(rows, bar, state.counts, state.bar);
  __syncthreads();
  for (int i = threadIdx.x; i < Search::kCounts; i += kThreads) state.counts[i] = 0;
}

// A key's entry, after the number of its row.
template <typename Key, typename Entry>
struct NumberedEntry {
  __device__ Entry operator()(int64_t i) const {
    // A division would branch, and so keep a thread from having several loads in flight.
    int64_t row = __umul64hi(i, reciprocal);
    row -= row * rows.length > i;
    return Entry(row) << rows.bits() | rows.Join(rows.keys[i], i - row * rows.length);
  }
  Entries<Key, Entry> rows;
  uint64_t reciprocal = UINT64_MAX / rows.length + 1;
};

template <typename Entry>
struct PassesItsBar {
  __device__ bool operator()(Entry numbered) const {
    const Entry row = numbered >> bits;
    return states[int64_t(row)].bar.Admits(numbered - (row << bits), bits);
  }
  const RowState<Entry>* states;
  int bits;
};

template <typename Key, typename Entry>
struct WritePlace {
  __device__ void operator()(int64_t i) const { output[i] = rows.PlaceOf(sorted[i]); }
  Entries<Key, Entry> rows;
  const Entry* sorted;
  int64_t* output;
};

// One selection, and its places in the scratch memory that starts with its keys.
template <typename Key, typename Entry>
class Selection {
 public:
  Selection(const Entries<Key, Entry>& entries, int64_t rows, int row_bits)
      : entries_(entries), rows_(rows), row_bits_(row_bits) {}

  // As CUB does, only sets `bytes` if there is no `scratch`.
  cudaError_t Run(cudaStream_t stream, std::byte* scratch, int64_t& bytes, int64_t* output) const {
    const int64_t best_bytes = rows_ * entries_.k * sizeof(Entry);
    bytes = 0;
    const auto take = [&](int64_t size) -> void* {
      const int64_t start = ::cuda::round_up(bytes, 256);
      bytes = start + size;
      return scratch != nullptr ? scratch + start : nullptr;
    };
    void* keys = take(std::max<int64_t>(rows_ * entries_.length * sizeof(Key), best_bytes));
    cub::DoubleBuffer<Entry> best(static_cast<Entry*>(take(best_bytes)), static_cast<Entry*>(keys));
    auto* states = static_cast<RowState<Entry>*>(take(rows_ * sizeof(RowState<Entry>)));
    auto* passed = static_cast<int64_t*>(take(sizeof(int64_t)));

    const auto select = [&](void* room, size_t& size) {
      const auto numbered = thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0),
                                                            NumberedEntry<Key, Entry>{entries_});
      return cub::DeviceSelect::If(room, size, numbered, best.Current(), passed,
                                   rows_ * entries_.length,
                                   PassesItsBar<Entry>{states, entries_.bits()}, stream);
    };
    // Both steps are stable, so the places are in order already.
    const auto sort = [&](void* room, size_t& size) {
      return cub::DeviceRadixSort::SortKeys(room, size, best, rows_ * entries_.k,
                                            entries_.place_bits, entries_.bits() + row_bits_,
                                            stream);
    };
    size_t select_bytes = 0;
    size_t sort_bytes = 0;
    cudaError_t error = select(nullptr, select_bytes);
    if (error == cudaSuccess) error = sort(nullptr, sort_bytes);
    void* room = take(std::max(select_bytes, sort_bytes));
    if (error != cudaSuccess || scratch == nullptr) return error;

    error = FindBars(stream, states);
    if (error == cudaSuccess) error = select(room, select_bytes);
    if (error == cudaSuccess) error = sort(room, sort_bytes);
    if (error != cudaSuccess) return error;
    return cub::DeviceFor::Bulk(rows_ * entries_.k,
                                WritePlace<Key, Entry>{entries_, best.Current(), output}, stream);
  }

 private:
  // Launches a step for every digit, though a row's bar is most often found after three.
  cudaError_t FindBars(cudaStream_t stream, RowState<Entry>* states) const {
    const cudaError_t error = cudaMemsetAsync(states, 0, rows_ * sizeof(*states), stream);
    if (error != cudaSuccess) return error;
    const int64_t parts = ::cuda::ceil_div(entries_.length, kKeysPerBlock);
    for (int bits = 0; bits < entries_.bits(); bits += Search::kDigitBits) {
      CountKernel<<<rows_ * parts, kThreads, 0, stream>>>(entries_, parts, states);
      ExtendKernel<<<rows_, kThreads, 0, stream>>>(entries_, states);
    }
    return cudaGetLastError();
  }

  Entries<Key, Entry> entries_;
  int64_t rows_;
  int row_bits_;
};

}  // namespace phasor::cuda::by_grid

#endif  // PHASOR_CUDA_TOP_K_BY_GRID_CUH_
