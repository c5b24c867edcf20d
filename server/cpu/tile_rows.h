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
  void (*load)(Strip strip, std::byte* corner, std::byte* tiles);
  void (*store)(Strip strip, std::byte* corner, std::byte* tiles);
};

TileRows FindTileRows(plan::DType dtype);

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_TILE_ROWS_H_
