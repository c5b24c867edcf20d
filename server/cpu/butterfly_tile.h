#ifndef PHASOR_CPU_BUTTERFLY_TILE_H_
#define PHASOR_CPU_BUTTERFLY_TILE_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "cpu/simd.h"
#include "plan/node.h"

namespace phasor::cpu {

// A tile holds one element of several lines in each of its rows. Complex rows have the real parts
// in their first half, and the imaginary parts in their second.
inline constexpr int64_t kTileRowBytes = 128;

// The Kronecker product of small DFTs down the rows of a tile, for all its lines at once.
class TileTransform {
 public:
  struct Stage {
    void (*run)(const Stage& stage, std::byte* tile) = nullptr;
    int64_t rows = 0;    // Of the tile.
    int64_t points = 0;  // Of one butterfly.
    int64_t stride = 0;  // Between them, in rows.
    bool inverse = false;
    std::vector<double> cosines;  // Of 2 pi k / points, for a radix with no code of its own.
    std::vector<double> sines;
  };

  // Requires a complex dtype, or int32 or int64 with radices of 2.
  TileTransform(plan::DType dtype, absl::Span<const int> radices, plan::Direction direction,
                VectorWidth width = WidestVectors());

  int64_t rows() const { return rows_; }

  void Run(std::byte* tile) const {
    for (const Stage& stage : stages_) stage.run(stage, tile);
  }

 private:
  int64_t rows_ = 1;
  std::vector<Stage> stages_;
};

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_BUTTERFLY_TILE_H_
