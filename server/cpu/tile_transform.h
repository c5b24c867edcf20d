#ifndef PHASOR_CPU_TILE_TRANSFORM_H_
#define PHASOR_CPU_TILE_TRANSFORM_H_

#include <cstddef>
#include <cstdint>
#include <optional>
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

  // A complex DFT, or nothing if `length` has a prime factor above kMostStageRadix.
  static std::optional<TileTransform> Dft(plan::DType dtype, int64_t length,
                                          plan::Direction direction);

  void Run(std::byte* tile) const {
    for (const ButterflyStage& stage : stages_) stage.run(stage, tile);
  }

  // The row in which Run leaves each result, or null if they are in order.
  const int32_t* order() const { return order_.empty() ? nullptr : order_.data(); }

 private:
  TileTransform(plan::DType dtype, int64_t rows, plan::Direction direction);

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
