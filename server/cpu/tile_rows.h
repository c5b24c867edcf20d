#ifndef PHASOR_CPU_TILE_ROWS_H_
#define PHASOR_CPU_TILE_ROWS_H_

#include <cstddef>
#include <cstdint>

#include "plan/array_spec.h"

namespace phasor::cpu {

// Neighbouring columns of a matrix.
struct Strip {
  int64_t rows;
  int64_t row_bytes;
  int64_t pitch;  // From one row to the next, in bytes.
};

// Moves a strip to as many tiles as it needs, which lie end to end, or back. Unused lanes are zero.
// A strip that has the shape of one tile may be that tile.
struct TileRows {
  // Row i of the strip is row order[i] of the tiles, or row i if `order` is null.
  using Move = void (*)(Strip strip, const int32_t* order, std::byte* corner, std::byte* tiles);

  Move load;
  Move store;
  Move store_split;  // Leaves real and imaginary parts apart, as they are in the tile.

  // Completes a tile of spectra of real lines of `length` from its first length / 2 + 1 rows.
  void (*mirror)(int64_t length, std::byte* tile);
};

TileRows FindTileRows(plan::DType dtype);

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_TILE_ROWS_H_
