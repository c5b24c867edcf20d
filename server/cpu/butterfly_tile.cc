#include "cpu/butterfly_tile.h"

#include <algorithm>
#include <array>

#include "phasor/butterfly.h"
#include "plan/transforms.h"

namespace phasor::cpu {
namespace {

using Stage = TileTransform::Stage;
using StageLoop = decltype(Stage::run);

// Calls body(first row, distance between rows) for each butterfly, in units of V.
template <typename V, typename Body>
void ForEachButterfly(const Stage& stage, std::byte* tile, const Body& body) {
  constexpr int64_t kRow = kTileRowBytes / sizeof(V);
  const int64_t distance = stage.stride * kRow;
  const int64_t span = distance * stage.points;
  const int64_t end = stage.rows * kRow;
  for (int64_t block = 0; block < end; block += span) {
    for (int64_t row = block; row < block + distance; row += kRow) {
      body(reinterpret_cast<V*>(tile) + row, distance);
    }
  }
}

// The same with body(re, im, distance) for each vector of lines.
template <typename V, typename Body>
void ForEachComplexButterfly(const Stage& stage, std::byte* tile, const Body& body) {
  constexpr int64_t kHalfRow = kTileRowBytes / 2 / sizeof(V);
  const int64_t re = stage.inverse ? kHalfRow : 0;  // Exchanging the parts gives the inverse.
  ForEachButterfly<V>(stage, tile, [&](V* row, int64_t distance) {
    for (int64_t i = 0; i < kHalfRow; ++i) body(row + re + i, row + kHalfRow - re + i, distance);
  });
}

// Radix 2 needs no products, so it treats real parts, imaginary parts and integers alike.
template <typename T, int kPoints>
struct WalshLoop {
  template <int kVectorBytes>
  static void Run(const Stage& stage, std::byte* tile) {
    using V = typename VectorOf<T, kVectorBytes>::Type;
    ForEachButterfly<V>(stage, tile, [](V* row, int64_t distance) {
      for (V* first = row; first < row + kTileRowBytes / kVectorBytes; ++first) {
        V x[kPoints];
        butterfly::Unroll<0, kPoints>([&](auto j) { x[j.value] = first[j.value * distance]; });
        butterfly::Walsh<kPoints>(x);
        butterfly::Unroll<0, kPoints>([&](auto j) { first[j.value * distance] = x[j.value]; });
      }
    });
  }
};

template <typename T, int... kRadices>
struct UnrolledLoop {
  template <int kVectorBytes>
  static void Run(const Stage& stage, std::byte* tile) {
    using V = typename VectorOf<T, kVectorBytes>::Type;
    constexpr int kPoints = (kRadices * ...);
    ForEachComplexButterfly<V>(stage, tile, [](V* re, V* im, int64_t distance) {
      V x[kPoints];
      V y[kPoints];
      butterfly::Unroll<0, kPoints>([&](auto j) {
        x[j.value] = re[j.value * distance], y[j.value] = im[j.value * distance];
      });
      butterfly::Kronecker<T, kRadices...>(x, y);
      butterfly::Unroll<0, kPoints>([&](auto j) {
        re[j.value * distance] = x[j.value], im[j.value * distance] = y[j.value];
      });
    });
  }
};

// Any radix p, from tables. Inputs j and p - j have conjugate coefficients, and so do the outputs.
template <typename T>
struct TabledLoop {
  template <int kVectorBytes>
  static void Run(const Stage& stage, std::byte* tile) {
    using V = typename VectorOf<T, kVectorBytes>::Type;
    const int p = static_cast<int>(stage.points);
    std::array<T, plan::kMaxKroneckerRadix> cosines;
    std::array<T, plan::kMaxKroneckerRadix> sines;
    std::ranges::copy(stage.cosines, cosines.begin());
    std::ranges::copy(stage.sines, sines.begin());
    ForEachComplexButterfly<V>(stage, tile, [&](V* re, V* im, int64_t distance) {
      V x[plan::kMaxKroneckerRadix];
      V y[plan::kMaxKroneckerRadix];
      for (int j = 0; j < p; ++j) x[j] = re[j * distance], y[j] = im[j * distance];
      for (int j = 1; 2 * j < p; ++j) {
        butterfly::SumAndDifference(x[j], x[p - j]);
        butterfly::SumAndDifference(y[j], y[p - j]);
      }
      for (int k = 0; 2 * k <= p; ++k) {
        V even_re = x[0], even_im = y[0], odd_re = {}, odd_im = {};  // NOLINT(*-isolate-*)
        for (int j = 1, turn = k; 2 * j <= p; ++j, turn += k - (turn + k >= p ? p : 0)) {
          even_re += x[j] * cosines[turn], even_im += y[j] * cosines[turn];
          odd_re += y[p - j] * sines[turn], odd_im += x[p - j] * sines[turn];
        }
        const int mirror = k == 0 ? 0 : p - k;
        re[k * distance] = even_re + odd_re, im[k * distance] = even_im - odd_im;
        re[mirror * distance] = even_re - odd_re, im[mirror * distance] = even_im + odd_im;
      }
    });
  }
};

template <typename T>
StageLoop FindWalshLoop(int64_t points, VectorWidth width) {
  if (points == 2) return Versions<WalshLoop<T, 2>>::For(width);
  if (points == 4) return Versions<WalshLoop<T, 4>>::For(width);
  return Versions<WalshLoop<T, 8>>::For(width);
}

template <typename T>
StageLoop FindComplexLoop(int radix, int64_t points, VectorWidth width) {
  switch (radix) {
    case 2:
      return FindWalshLoop<T>(points, width);
    case 3:
      return points == 3 ? Versions<UnrolledLoop<T, 3>>::For(width)
                         : Versions<UnrolledLoop<T, 3, 3>>::For(width);
    case 4:
      return Versions<UnrolledLoop<T, 4>>::For(width);
    case 5:
      return Versions<UnrolledLoop<T, 5>>::For(width);
    case 6:
      return Versions<UnrolledLoop<T, 6>>::For(width);
    case 7:
      return Versions<UnrolledLoop<T, 7>>::For(width);
    case 8:
      return Versions<UnrolledLoop<T, 8>>::For(width);
    default:
      return Versions<TabledLoop<T>>::For(width);
  }
}

StageLoop FindStageLoop(plan::DType dtype, int radix, int64_t points, VectorWidth width) {
  if (dtype == plan::DType::kInt32) return FindWalshLoop<int32_t>(points, width);
  if (dtype == plan::DType::kInt64) return FindWalshLoop<int64_t>(points, width);
  if (dtype == plan::DType::kComplex64) return FindComplexLoop<float>(radix, points, width);
  return FindComplexLoop<double>(radix, points, width);
}

}  // namespace

TileTransform::TileTransform(plan::DType dtype, absl::Span<const int> radices,
                             plan::Direction direction, VectorWidth width) {
  constexpr int kMostJoinedPoints = 9;  // Equal digits share a stage while they fit in registers.
  for (const int radix : radices) rows_ *= radix;
  for (int64_t stride = 1; !radices.empty(); stride *= stages_.back().points) {
    const int radix = radices.back();
    Stage stage = {.rows = rows_, .points = 1, .stride = stride};
    do {
      stage.points *= radix;
      radices.remove_suffix(1);
    } while (!radices.empty() && radices.back() == radix &&
             stage.points * radix <= kMostJoinedPoints);
    stage.run = FindStageLoop(dtype, radix, stage.points, width);
    stage.inverse = direction == plan::Direction::kInverse;
    for (int k = 0; k < radix; ++k) {
      stage.cosines.push_back(butterfly::Cosine(k, radix));
      stage.sines.push_back(butterfly::Sine(k, radix));
    }
    stages_.push_back(std::move(stage));
  }
}

}  // namespace phasor::cpu
