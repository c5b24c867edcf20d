#ifndef PHASOR_CPU_BUTTERFLY_STAGES_H_
#define PHASOR_CPU_BUTTERFLY_STAGES_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "cpu/simd.h"
#include "plan/array_spec.h"

namespace phasor::cpu {

// A tile holds one element of several lines in each of its rows. Complex rows have the real parts
// in their first half, and the imaginary parts in their second.
inline constexpr int64_t kTileRowBytes = 128;

inline constexpr int kMostStageRadix = 256;

class PrimeDft;

// One sweep of butterflies down a tile.
struct ButterflyStage {
  using Loop = void (*)(const ButterflyStage& stage, std::byte* tile);

  Loop run = nullptr;
  int64_t rows = 0;    // Of the tile.
  int64_t points = 0;  // Of one butterfly.
  int64_t stride = 0;  // Between them, in rows.
  bool inverse = false;

  // The parts of exp(-2 pi i k / rows) for each k, in the tile's precision. Needed only with
  // twiddle factors, or for a radix with no code of its own.
  const std::byte* roots = nullptr;
  bool twiddles = false;  // Whether the results are then turned, as in a Cooley-Tukey step.

  std::shared_ptr<const PrimeDft> prime_dft;  // For a large prime radix.
};

// For butterflies over one digit, or up to three of radix 2, or two of radix 3. Requires a complex
// dtype, or int32 or int64 with radix 2. Radix 2 takes no twiddle factors.
ButterflyStage::Loop FindStageLoop(plan::DType dtype, int radix, int64_t points, VectorWidth width);

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_BUTTERFLY_STAGES_H_
