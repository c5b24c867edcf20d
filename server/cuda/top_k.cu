#include <cub/device/device_radix_sort.cuh>

#include "cuda/select_rows.h"
#include "cuda/top_k.h"

// In a short row, each key counts those that beat it. Where SelectRows cannot serve either, one
// stable sort orders all keys at once, and a second, on the few bits of the row, gathers each row
// again. That takes the same time whether rows are many or few.
namespace phasor::cuda {
namespace {

using Buffers = cub::DoubleBuffer<int64_t>;

constexpr int kThreads = 256;
constexpr int kArrays = 4;  // Keys and places, twice over.
constexpr int kLongestCounted = 128;

template <typename Body>
__global__ void ForEachKernel(int64_t count, Body body) {
  const int64_t i = int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i < count) body(i);
}

template <typename Body>
cudaError_t ForEach(cudaStream_t stream, int64_t count, Body body) {
  ForEachKernel<<<(count + kThreads - 1) / kThreads, kThreads, 0, stream>>>(count, body);
  return cudaGetLastError();
}

struct PlaceByRank {
  __device__ void operator()(int64_t i) const {
    const int length = static_cast<int>(top.length);
    const int64_t row = i / length;
    const int place = static_cast<int>(i - row * length);
    const int64_t key = keys[i];
    int rank = 0;
    for (int other = 0; other < length; ++other) {
      const int64_t rival = keys[row * length + other];
      rank += rival > key || (rival == key && other < place);
    }
    if (rank < top.k) output[row * top.k + rank] = place;
  }
  TopK top;
  const int64_t* keys;
  int64_t* output;
};

struct NumberPlaces {
  __device__ void operator()(int64_t i) const { places[i] = i; }
  int64_t* places;
};

struct KeyByRow {
  __device__ void operator()(int64_t i) const { keys[i] = top.rows - 1 - places[i] / top.length; }
  TopK top;
  const int64_t* places;
  int64_t* keys;
};

struct KeepFirst {
  __device__ void operator()(int64_t i) const {
    output[i] = places[i / top.k * top.length + i % top.k] % top.length;
  }
  TopK top;
  const int64_t* places;
  int64_t* output;
};

}  // namespace

cudaError_t TopK::ScratchBytes(int64_t& bytes) const {
  bytes = rows * length * sizeof(int64_t);
  if (length <= kLongestCounted) return cudaSuccess;
  if (CanSelectRows(*this)) {
    bytes += SelectionBytes(*this);
    return cudaSuccess;
  }
  size_t sort_bytes = 0;
  Buffers keys;
  Buffers places;
  const cudaError_t error =
      cub::DeviceRadixSort::SortPairsDescending(nullptr, sort_bytes, keys, places, rows * length);
  bytes = kArrays * bytes + sort_bytes;
  return error;
}

cudaError_t TopK::Launch(cudaStream_t stream, std::byte* scratch, int64_t* output) const {
  const int64_t count = rows * length;
  auto* arrays = reinterpret_cast<int64_t*>(scratch);
  if (length <= kLongestCounted) return ForEach(stream, count, PlaceByRank{*this, arrays, output});
  if (CanSelectRows(*this)) return SelectRows(stream, *this, arrays, output);
  Buffers keys(arrays, arrays + count);
  Buffers places(arrays + 2 * count, arrays + 3 * count);
  int64_t bytes = 0;
  cudaError_t error = ScratchBytes(bytes);
  const auto sort = [&](int bits) {
    size_t sort_bytes = bytes - kArrays * count * sizeof(int64_t);
    return cub::DeviceRadixSort::SortPairsDescending(arrays + kArrays * count, sort_bytes, keys,
                                                     places, count, 0, bits, stream);
  };
  if (error == cudaSuccess) error = ForEach(stream, count, NumberPlaces{places.Current()});
  if (error == cudaSuccess) error = sort(64);
  if (error == cudaSuccess && rows > 1) {
    error = ForEach(stream, count, KeyByRow{*this, places.Current(), keys.Current()});
    if (error == cudaSuccess) error = sort(64 - __builtin_clzll(rows - 1));
  }
  if (error != cudaSuccess) return error;
  return ForEach(stream, rows * k, KeepFirst{*this, places.Current(), output});
}

}  // namespace phasor::cuda
