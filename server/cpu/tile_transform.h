#ifndef PHASOR_CPU_TILE_TRANSFORM_H_
#define PHASOR_CPU_TILE_TRANSFORM_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "cpu/buffer.h"
#include "cpu/butterfly_stages.h"
#include "plan/node.h"

namespace phasor::cpu {

// A transform down the rows of a tile, for all its lines at once. Move-only and immutable.
class TileTransform {
 public:
  // The Kronecker product of small DFTs. Requires a complex dtype, or int32 or int64 with radix 2.
  static TileTransform Kronecker(plan::DType dtype, absl::Span<const int> radices,
                                 plan::Direction direction, VectorWidth width = WidestVectors());

  // A complex DFT. Requires a length from 2 to 2^15.
  static TileTransform Dft(plan::DType dtype, int64_t length, plan::Direction direction) {
    return CooleyTukey(dtype, length, direction, /*convolves=*/true);
  }

  // The same, with a direct sum for each prime factor, and how many sweeps of the tile that costs.
  // Requires a length for which the cost is finite.
  static TileTransform SmoothDft(plan::DType dtype, int64_t length, plan::Direction direction) {
    return CooleyTukey(dtype, length, direction, /*convolves=*/false);
  }
  static double SweepsOf(int64_t length);

  void Run(std::byte* tile) const {
    for (const ButterflyStage& stage : stages_) stage.run(stage, tile);
  }

  // The row in which Run leaves each result, or null if they are in order.
  const int32_t* order() const { return order_.empty() ? nullptr : order_.data(); }

 private:
  TileTransform(plan::DType dtype, int64_t rows, plan::Direction direction);

  static TileTransform CooleyTukey(plan::DType dtype, int64_t length, plan::Direction direction,
                                   bool convolves);

  // Takes the most significant digits that are left.
  ButterflyStage& AddStage(int radix, int64_t points, VectorWidth width);

  plan::DType dtype_;
  int64_t rows_;
  plan::Direction direction_;
  Buffer roots_;
  std::vector<ButterflyStage> stages_;
  std::vector<int32_t> order_;
};

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_TILE_TRANSFORM_H_
