#include "cpu/tile_rows.h"

#include <cstring>
#include <utility>

#include "cpu/buffer.h"
#include "cpu/butterfly_stages.h"
#include "cpu/simd.h"
#include "phasor/butterfly.h"

namespace phasor::cpu {
namespace {

enum class RowMove { kCopy, kSplit, kJoin };

// Moves one tile row of parts of type T; `from` and `to` may be the same.
template <typename T, int kVectorBytes, RowMove kMove, size_t... kLane>
void MoveRow(const std::byte* from, std::byte* to, std::index_sequence<kLane...>) {
  using V = typename VectorOf<T, kVectorBytes>::Type;
  constexpr int kHalf = kTileRowBytes / 2 / kVectorBytes;
  constexpr size_t kLanes = sizeof...(kLane);
  V in[2 * kHalf];
  V out[2 * kHalf];
  butterfly::Unroll<0, 2 * kHalf>(
      [&](auto i) { std::memcpy(&in[i.value], from + i.value * sizeof(V), sizeof(V)); });
  butterfly::Unroll<0, kHalf>([&](auto index) {
    constexpr int i = decltype(index)::value;
    if constexpr (kMove == RowMove::kSplit) {
      out[i] = __builtin_shufflevector(in[2 * i], in[2 * i + 1], (2 * kLane)...);
      out[kHalf + i] = __builtin_shufflevector(in[2 * i], in[2 * i + 1], (2 * kLane + 1)...);
    } else if constexpr (kMove == RowMove::kJoin) {
      out[2 * i] =
          __builtin_shufflevector(in[i], in[kHalf + i], (kLane / 2 + kLane % 2 * kLanes)...);
      out[2 * i + 1] = __builtin_shufflevector(in[i], in[kHalf + i],
                                               ((kLanes + kLane) / 2 + kLane % 2 * kLanes)...);
    } else {
      out[i] = in[i], out[kHalf + i] = in[kHalf + i];
    }
  });
  butterfly::Unroll<0, 2 * kHalf>(
      [&](auto i) { std::memcpy(to + i.value * sizeof(V), &out[i.value], sizeof(V)); });
}

template <typename T, RowMove kMove, bool kLoads>
struct StripLoop {
  template <int kVectorBytes>
  static void Run(Strip strip, const int32_t* order, std::byte* corner, std::byte* tiles) {
    constexpr int64_t kRowsAhead = 4;  // No processor follows strides this long by itself.
    const auto move = [](const std::byte* from, std::byte* to) {
      MoveRow<T, kVectorBytes, kMove>(from, to,
                                      std::make_index_sequence<kVectorBytes / sizeof(T)>());
    };
    const int64_t rest = strip.row_bytes % kTileRowBytes;
    for (int64_t row = 0; row < strip.rows; ++row) {
      std::byte* memory = corner + row * strip.pitch;
      std::byte* tile = tiles + (order == nullptr ? row : order[row]) * kTileRowBytes;
      for (int64_t i = 0; i < strip.row_bytes / kTileRowBytes; ++i) {
        __builtin_prefetch(memory + kRowsAhead * strip.pitch);
        __builtin_prefetch(memory + kRowsAhead * strip.pitch + kCacheLine);
        kLoads ? move(memory, tile) : move(tile, memory);
        memory += kTileRowBytes;
        tile += strip.rows * kTileRowBytes;
      }
      if (rest == 0) continue;
      if constexpr (kLoads) {
        std::memset(tile, 0, kTileRowBytes);
        std::memcpy(tile, memory, rest);
      }
      move(tile, tile);
      if constexpr (!kLoads) std::memcpy(memory, tile, rest);
    }
  }
};

template <typename T>
struct MirrorLoop {
  template <int kVectorBytes>
  static void Run(int64_t length, std::byte* tile) {
    constexpr int64_t kLanes = kTileRowBytes / 2 / sizeof(T);
    for (int64_t k = 1; 2 * k < length; ++k) {
      const T* __restrict from = reinterpret_cast<T*>(tile + k * kTileRowBytes);
      T* __restrict to = reinterpret_cast<T*>(tile + (length - k) * kTileRowBytes);
      for (int64_t i = 0; i < kLanes; ++i) to[i] = from[i], to[kLanes + i] = -from[kLanes + i];
    }
  }
};

template <typename T, RowMove kLoad, RowMove kStore>
TileRows RowsOf() {
  return {Versions<StripLoop<T, kLoad, true>>::For(), Versions<StripLoop<T, kStore, false>>::For(),
          Versions<StripLoop<int32_t, RowMove::kCopy, false>>::For(),
          Versions<MirrorLoop<T>>::For()};
}

}  // namespace

TileRows FindTileRows(plan::DType dtype) {
  if (!IsComplex(dtype)) return RowsOf<int32_t, RowMove::kCopy, RowMove::kCopy>();
  if (IsSingle(dtype)) return RowsOf<float, RowMove::kSplit, RowMove::kJoin>();
  return RowsOf<double, RowMove::kSplit, RowMove::kJoin>();
}

}  // namespace phasor::cpu
