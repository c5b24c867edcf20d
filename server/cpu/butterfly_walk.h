#ifndef PHASOR_CPU_BUTTERFLY_WALK_H_
#define PHASOR_CPU_BUTTERFLY_WALK_H_

#include <cstddef>
#include <cstdint>

#include "cpu/butterfly_stages.h"

// How the loop of a stage finds its butterflies in a tile. `V` is a vector of parts of type `T`.
namespace phasor::cpu {

// Calls body(first row, distance between rows, turn) for each butterfly, in units of V. The
// twiddle factor of its result k is root k * turn.
template <typename V, typename Body>
void ForEachButterfly(const ButterflyStage& stage, std::byte* tile, const Body& body) {
  constexpr int64_t kRow = kTileRowBytes / sizeof(V);
  const int64_t distance = stage.stride * kRow;
  const int64_t span = distance * stage.points;
  const int64_t end = stage.rows * kRow;
  const int64_t turn_step = stage.twiddles ? end / span : 0;
  for (int64_t block = 0; block < end; block += span) {
    for (int64_t row = block, turn = 0; row < block + distance; row += kRow, turn += turn_step) {
      body(reinterpret_cast<V*>(tile) + row, distance, turn);
    }
  }
}

// The points of one complex butterfly, for one vector of lines.
template <typename T, typename V>
struct Points {
  V* re;
  V* im;
  int64_t distance;
  const T* roots;
  int64_t turn;

  void Get(int64_t j, V& x, V& y) const { x = re[j * distance], y = im[j * distance]; }

  void Put(int64_t k, const V& x, const V& y) const {
    if (k == 0 || turn == 0) {
      re[k * distance] = x, im[k * distance] = y;
    } else {
      const T cos = roots[2 * k * turn];
      const T sin = roots[2 * k * turn + 1];
      re[k * distance] = x * cos - y * sin, im[k * distance] = x * sin + y * cos;
    }
  }
};

// For the vector of lines that starts at `first`, in the first half of a butterfly's first row.
template <typename T, typename V>
Points<T, V> PointsOf(const ButterflyStage& stage, V* first, int64_t distance, int64_t turn) {
  constexpr int64_t kHalfRow = kTileRowBytes / 2 / sizeof(V);
  const int64_t re = stage.inverse ? kHalfRow : 0;  // Exchanging the parts gives the inverse.
  return {first + re, first + kHalfRow - re, distance, reinterpret_cast<const T*>(stage.roots),
          turn};
}

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_BUTTERFLY_WALK_H_
