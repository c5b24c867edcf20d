#ifndef PHASOR_CUDA_KERNELS_REDUCE_CUH_
#define PHASOR_CUDA_KERNELS_REDUCE_CUH_

#include "cuda/kernels/arguments.h"
#include "phasor/elementwise.h"
#include "phasor/reducers.h"

namespace phasor::kernel {

// How a block's threads share the work: kLanes of them take each kept point. They are neighbours
// if memory runs along the reduced axes, so that loads coalesce either way.
template <int kLaneCount, bool kAlongReduced, int kUnroll>
struct Walk {
  static constexpr int kLanes = kLaneCount;
  static constexpr int kPoints = kBlockThreads / kLanes;
  static constexpr int kLaneStride = kAlongReduced ? 1 : kPoints;

  __device__ explicit Walk(const Arguments& arguments) : arguments(arguments) {
    const unsigned blocks_per_part = gridDim.x / unsigned(arguments.parts);
    lane = threadIdx.x / kLaneStride % kLanes;
    part = blockIdx.x / blocks_per_part;
    kept = Int64(blockIdx.x % blocks_per_part) * kPoints +
           (kAlongReduced ? threadIdx.x / kLanes : threadIdx.x % kPoints);
  }

  __device__ bool live() const { return kept < arguments.count; }

  // The kept point's place among those of all tasks.
  __device__ Int64 row() const { return blockIdx.y * arguments.count + kept; }

  // Calls visit(value, place) for this thread's reduced points, in rising order.
  template <typename Formula, typename Visit>
  __device__ __forceinline__ void ForEach(const Formula& formula, const Visit& visit) const {
    using Index = typename Formula::Index;
    if (!live()) return;
    const Index end = arguments.reduced;
    const Index step = Index(arguments.parts) * (kUnroll * kLanes);
    Index first = Index(part) * (kUnroll * kLanes) + lane;
#pragma unroll 1
    for (; first < end; first += step) {
      typename Formula::Loaded loaded[kUnroll];
#pragma unroll
      for (int i = 0; i < kUnroll; ++i) {
        if (first + i * kLanes < end) loaded[i] = formula.Load(kept, first + i * kLanes);
      }
#pragma unroll
      for (int i = 0; i < kUnroll; ++i) {
        const Index place = first + i * kLanes;
        if (place < end) visit(formula.Value(kept, place, loaded[i]), place);
      }
    }
  }

  const Arguments& arguments;
  int lane;
  int part;
  Int64 kept;
};

// Writes each kept point's result, or with several parts leaves their states in scratch memory.
template <typename Reducer, typename Walker, typename Formula, typename Output>
__device__ __forceinline__ void Reduce(const Formula& formula, const Arguments& arguments,
                                       Output* output) {
  using State = typename Reducer::State;
  const Walker walk(arguments);
  State state = Reducer::Identity();
  walk.ForEach(formula, [&](auto value, Int64 place) {
    state = Reducer::Join(state, Reducer::Lift(value, place));
  });
  __shared__ State states[kBlockThreads];
#pragma unroll
  for (int half = Walker::kLanes / 2; half > 0; half /= 2) {
    if (walk.lane >= half && walk.lane < 2 * half) states[threadIdx.x] = state;
    __syncthreads();
    if (walk.lane < half)
      state = Reducer::Join(state, states[threadIdx.x + half * Walker::kLaneStride]);
  }
  if (walk.lane != 0 || !walk.live()) return;
  if (arguments.parts > 1) {
    static_cast<State*>(arguments.scratch)[walk.row() * arguments.parts + walk.part] = state;
  } else {
    output[walk.kept] = op::Cast<Output>(Reducer::Result(state));
  }
}

// The formula of a second stage, which reads the states that the first left.
template <typename Reducer>
struct Partials {
  using Index = Int64;
  using Loaded = typename Reducer::State;
  __device__ Loaded Load(Index kept, Index part) const {
    const auto* states = static_cast<const Loaded*>(arguments.scratch);
    return states[(blockIdx.y * arguments.count + kept) * arguments.reduced + part];
  }
  __device__ Loaded Value(Index, Index, Loaded state) const { return state; }

  const Arguments& arguments;
};

// Adds to counts in scratch memory. With kPrivate, a block has one kept point and first counts in
// shared memory.
template <bool kPrivate, typename Walker, typename Formula>
__device__ __forceinline__ void Histogram(const Formula& formula, const Arguments& arguments) {
  extern __shared__ unsigned block_counts[];
  const Walker walk(arguments);
  const Int64 bins = arguments.bins;
  auto* counts = static_cast<unsigned long long*>(arguments.scratch) + walk.row() * bins;
  if constexpr (kPrivate) {
    for (int bin = threadIdx.x; bin < bins; bin += kBlockThreads) block_counts[bin] = 0;
    __syncthreads();
  }
  walk.ForEach(formula, [&](Int64 bin, Int64) {
    if (op::Uint64(bin) >= op::Uint64(bins)) return;
    if constexpr (kPrivate) {
      atomicAdd(&block_counts[bin], 1);
    } else {
      atomicAdd(&counts[bin], 1);
    }
  });
  if constexpr (kPrivate) {
    __syncthreads();
    for (int bin = threadIdx.x; bin < bins; bin += kBlockThreads) {
      if (block_counts[bin] != 0) atomicAdd(&counts[bin], block_counts[bin]);
    }
  }
}

// Writes every value to the start of scratch memory, row by row, for a sort.
template <typename Key, typename Walker, typename Formula>
__device__ __forceinline__ void Collect(const Formula& formula, const Arguments& arguments) {
  const Walker walk(arguments);
  Key* row = static_cast<Key*>(arguments.scratch) + walk.row() * arguments.reduced;
  walk.ForEach(formula, [&](Key key, Int64 place) { row[place] = key; });
}

}  // namespace phasor::kernel

#endif  // PHASOR_CUDA_KERNELS_REDUCE_CUH_
