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

}  // namespace phasor::kernel

#endif  // PHASOR_CUDA_KERNELS_MAP_CUH_
