#ifndef PHASOR_CUDA_KERNELS_ARGUMENTS_H_
#define PHASOR_CUDA_KERNELS_ARGUMENTS_H_

namespace phasor::kernel {

using Int64 = decltype(0L);  // NVRTC has no <cstdint>.

// The first parameter of every generated kernel. The task is blockIdx.y. Sizes are passed here
// rather than compiled in, so that one kernel serves every length of the outermost axis.
struct Arguments {
  Int64 count = 1;    // Points of a Map, kept points of a Reduce, or lines of a transform.
  Int64 reduced = 1;  // Reduced points for each kept one.
  Int64 parts = 1;    // How many blocks share them.
  Int64 bins = 1;
  bool backwards = false;  // Whether a transform takes its tiles from the last to the first.
  void* scratch = nullptr;
  const void* twiddles = nullptr;
};

// Neighbours that one instruction stores.
template <typename T>
struct alignas(2 * sizeof(T)) Neighbours {
  T first;
  T second;
};

inline constexpr int kPack = 4;  // The neighbouring bytes that a PackedMap moves as one.
inline constexpr int kWarp = 32;
inline constexpr int kBlockThreads = 256;  // For all but transforms.

}  // namespace phasor::kernel

#endif  // PHASOR_CUDA_KERNELS_ARGUMENTS_H_
