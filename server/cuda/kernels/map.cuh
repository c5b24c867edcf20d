#ifndef PHASOR_CUDA_KERNELS_MAP_CUH_
#define PHASOR_CUDA_KERNELS_MAP_CUH_

#include "cuda/kernels/arguments.h"

namespace phasor::kernel {

// Each thread takes kUnroll points, and asks for all their loads before it computes any.
template <int kUnroll, typename Formula>
__device__ __forceinline__ void Map(const Formula& formula, const Arguments& arguments) {
  using Index = typename Formula::Index;
  const Index count = arguments.count;
  const Index first = Index(blockIdx.x) * (kUnroll * kBlockThreads) + Index(threadIdx.x);
  typename Formula::Loaded loaded[kUnroll];
#pragma unroll
  for (int i = 0; i < kUnroll; ++i) {
    const Index point = first + i * kBlockThreads;
    if (point < count && formula.Covers(point)) loaded[i] = formula.Load(point);
  }
#pragma unroll
  for (int i = 0; i < kUnroll; ++i) {
    const Index point = first + i * kBlockThreads;
    if (point < count && formula.Covers(point)) formula.Store(point, loaded[i]);
  }
}

template <typename T>
struct alignas(kPack * sizeof(T) < 16 ? kPack * sizeof(T) : 16) Pack {
  __device__ void StoreAt(T* place) const { *reinterpret_cast<Pack*>(place) = *this; }

  T elements[kPack];
};

template <typename T>
__device__ bool StartsAPack(const T* place) {
  return reinterpret_cast<Int64>(place) % alignof(Pack<T>) == 0;
}

template <typename T>
__device__ Pack<T> LoadPack(const T* place) {
  return *reinterpret_cast<const Pack<T>*>(place);
}

// The same, but a thread's points come in packs wherever they can. A warp that loads one byte for
// each thread cannot fill the memory bus.
template <int kUnroll, typename Formula>
__device__ __forceinline__ void PackedMap(const Formula& formula, const Arguments& arguments) {
  using Index = typename Formula::Index;
  const Index start = Index(blockIdx.x) * (kUnroll * kBlockThreads);
  if (start + kUnroll * kBlockThreads > arguments.count || !formula.IsAligned()) {
    return Map<kUnroll>(formula, arguments);
  }
  const auto point = [&](int i) {
    return start + (i * kBlockThreads + Index(threadIdx.x)) * kPack;
  };
  typename Formula::Packs packs[kUnroll / kPack];
#pragma unroll
  for (int i = 0; i < kUnroll / kPack; ++i) packs[i] = formula.LoadPacks(point(i));
#pragma unroll
  for (int i = 0; i < kUnroll / kPack; ++i) formula.StorePacks(point(i), packs[i]);
}

}  // namespace phasor::kernel

#endif  // PHASOR_CUDA_KERNELS_MAP_CUH_
