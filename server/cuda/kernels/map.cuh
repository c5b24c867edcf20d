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

__device__ __forceinline__ bool StartsAPack(const void* bytes) {
  return reinterpret_cast<Int64>(bytes) % kPack == 0;
}

template <typename Byte>
__device__ __forceinline__ Byte* AssumeStartsAPack(Byte* bytes) {
  asm("" : "+l"(bytes));  // Else the compiler regroups the sum that made it, and forgets.
  __builtin_assume(__isGlobal(bytes));
  return static_cast<Byte*>(__builtin_assume_aligned(bytes, kPack));
}

// A Map over bytes, of which one a thread cannot fill the memory bus. Where the arrays are aligned,
// a thread's points come in packs, whose loads and stores the compiler joins.
template <int kUnroll, typename Formula>
__device__ __forceinline__ void PackedMap(const Formula& formula, const Arguments& arguments) {
  using Index = typename Formula::Index;
  const Index start = Index(blockIdx.x) * (kUnroll * kBlockThreads);
  if (start + kUnroll * kBlockThreads > arguments.count || !formula.IsAligned()) {
    return Map<kUnroll>(formula, arguments);
  }
  const Formula aligned = formula.AssumeAligned();
  const Index first = start + Index(threadIdx.x) * kPack;
  const auto point = [&](int i) { return first + i / kPack * (kPack * kBlockThreads) + i % kPack; };
  typename Formula::Loaded loaded[kUnroll];
#pragma unroll
  for (int i = 0; i < kUnroll; ++i) loaded[i] = aligned.Load(point(i));
#pragma unroll
  for (int i = 0; i < kUnroll; ++i) aligned.Store(point(i), loaded[i]);
}

}  // namespace phasor::kernel

#endif  // PHASOR_CUDA_KERNELS_MAP_CUH_
