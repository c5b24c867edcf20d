#ifndef PHASOR_CUDA_TOP_K_TOP_K_H_
#define PHASOR_CUDA_TOP_K_TOP_K_H_

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace phasor::cuda {

// Finds the places of the `k` greatest in each of `rows` rows of `length` keys: the greatest
// key's first, and of equals the earliest.
struct TopK {
  int64_t rows;
  int64_t length;
  int64_t k;
  int64_t key_bytes;     // Of uint8, int32 or int64.
  int64_t shared_bytes;  // The most that a block may have.

  cudaError_t ScratchBytes(int64_t& bytes) const;

  // The keys are at the start of `scratch`, and are lost.
  cudaError_t Launch(cudaStream_t stream, std::byte* scratch, int64_t* output) const;
};

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_TOP_K_TOP_K_H_
