#ifndef PHASOR_CUDA_TILE_PADDING_H_
#define PHASOR_CUDA_TILE_PADDING_H_

#include <cstdint>

#include "cuda/tile_layout.h"

namespace phasor::cuda {

// Sets the pitches and cells of a layout whose stages and lines are chosen. Pads them, within
// `shared_bytes`, so that a warp's accesses fall in different banks of shared memory.
void ChoosePitches(int64_t element_bytes, int64_t shared_bytes, TileLayout& layout);

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_TILE_PADDING_H_
