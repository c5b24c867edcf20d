#ifndef PHASOR_CUDA_SELECT_ROWS_H_
#define PHASOR_CUDA_SELECT_ROWS_H_

#include "cuda/top_k.h"

namespace phasor::cuda {

// Whether a block for each row can find its greatest keys sooner than a sort of them all.
bool CanSelectRows(const TopK& top);

// The scratch memory that SelectRows needs, straight after the keys.
int64_t SelectionBytes(const TopK& top);

// Writes each row's k places: the greatest key's first, and of equals the earliest. Requires
// CanSelectRows.
cudaError_t SelectRows(cudaStream_t stream, const TopK& top, int64_t* keys, int64_t* output);

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_SELECT_ROWS_H_
