#include "cpu/butterfly_stages.h"

#include "cpu/butterfly_walk.h"
#include "phasor/butterfly.h"

namespace phasor::cpu {
namespace {

using Stage = ButterflyStage;
using StageLoop = ButterflyStage::Loop;

template <typename T, typename V, typename Body>
void ForEachComplexButterfly(const Stage& stage, std::byte* tile, const Body& body) {
  constexpr int64_t kHalfRow = kTileRowBytes / 2 / sizeof(V);
  ForEachButterfly<V>(stage, tile, [&](V* row, int64_t distance, int64_t turn) {
    for (int64_t i = 0; i < kHalfRow; ++i) body(PointsOf<T>(stage, row + i, distance, turn));
  });
}

// Radix 2 needs no products, so it treats real parts, imaginary parts and integers alike.
template <typename T, int kPoints>
struct WalshLoop {
  template <int kVectorBytes>
  static void Run(const Stage& stage, std::byte* tile) {
    using V = typename VectorOf<T, kVectorBytes>::Type;
    ForEachButterfly<V>(stage, tile, [](V* row, int64_t distance, int64_t /*turn*/) {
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
    ForEachComplexButterfly<T, V>(stage, tile, [](const auto& points) {
      V x[kPoints];
      V y[kPoints];
      butterfly::Unroll<0, kPoints>([&](auto j) { points.Get(j.value, x[j.value], y[j.value]); });
      butterfly::Kronecker<T, kRadices...>(x, y);
      butterfly::Unroll<0, kPoints>([&](auto k) { points.Put(k.value, x[k.value], y[k.value]); });
    });
  }
};

// Any radix p, from the table. Inputs j and p - j have conjugate coefficients, and so do outputs.
template <typename T>
struct TabledLoop {
  // Outputs k and p - k for kPairs values of k at once, which keeps the multipliers busy.
  template <int kPairs, typename V, typename Points>
  static void PutOutputs(const Stage& stage, const Points& points, const V* x, const V* y,
                         int64_t first) {
    const int64_t p = stage.points;
    const int64_t circle = 2 * stage.rows;  // The parts in the table of roots.
    struct Pair {
      V even_re, even_im, odd_re, odd_im;
      int64_t root, step;
    } pairs[kPairs];
    butterfly::Unroll<0, kPairs>([&](auto i) {
      const int64_t step = (first + i.value) * (circle / p);
      pairs[i.value] = Pair{x[0], y[0], V{}, V{}, step, step};
    });
    for (int64_t j = 1; 2 * j <= p; ++j) {
      butterfly::Unroll<0, kPairs>([&](auto i) {
        Pair& pair = pairs[i.value];
        const T* root = points.roots + pair.root;
        pair.even_re += x[j] * root[0], pair.even_im += y[j] * root[0];
        pair.odd_re += y[p - j] * root[1], pair.odd_im += x[p - j] * root[1];
        pair.root += pair.step - (pair.root + pair.step < circle ? 0 : circle);
      });
    }
    butterfly::Unroll<0, kPairs>([&](auto i) {
      const Pair& pair = pairs[i.value];
      const int64_t k = first + i.value;
      points.Put(k, pair.even_re - pair.odd_re, pair.even_im + pair.odd_im);
      if (k > 0) points.Put(p - k, pair.even_re + pair.odd_re, pair.even_im - pair.odd_im);
    });
  }

  template <int kVectorBytes>
  static void Run(const Stage& stage, std::byte* tile) {
    using V = typename VectorOf<T, kVectorBytes>::Type;
    const int64_t p = stage.points;
    ForEachComplexButterfly<T, V>(stage, tile, [&](const auto& points) {
      V x[kMostStageRadix];
      V y[kMostStageRadix];
      for (int64_t j = 0; j < p; ++j) points.Get(j, x[j], y[j]);
      for (int64_t j = 1; 2 * j < p; ++j) {
        butterfly::SumAndDifference(x[j], x[p - j]);
        butterfly::SumAndDifference(y[j], y[p - j]);
      }
      int64_t k = 0;
      for (; k < p / 2; k += 2) PutOutputs<2, V>(stage, points, x, y, k);
      if (k == p / 2) PutOutputs<1, V>(stage, points, x, y, k);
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

}  // namespace

StageLoop FindStageLoop(plan::DType dtype, int radix, int64_t points, VectorWidth width) {
  if (dtype == plan::DType::kInt32) return FindWalshLoop<int32_t>(points, width);
  if (dtype == plan::DType::kInt64) return FindWalshLoop<int64_t>(points, width);
  if (dtype == plan::DType::kComplex64) return FindComplexLoop<float>(radix, points, width);
  return FindComplexLoop<double>(radix, points, width);
}

}  // namespace phasor::cpu
