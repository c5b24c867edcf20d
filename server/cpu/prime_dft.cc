#include "cpu/prime_dft.h"

#include <algorithm>

#include "cpu/butterfly_walk.h"
#include "phasor/butterfly.h"

// With g a generator and w = exp(-2 pi i / p), X[g^m] = x[0] + the sum over q of x[g^q] w^(g^(q +
// m)). That is a correlation in q and m, so a forward DFT serves on the way back too.
namespace phasor::cpu {
namespace {

std::vector<int32_t> PowersOfAGenerator(int prime) {
  std::vector<int32_t> powers;
  for (int generator = 2; std::ssize(powers) < prime - 1; ++generator) {
    powers = {1};
    for (int power = generator; power != 1; power = power * generator % prime) {
      powers.push_back(power);
    }
  }
  return powers;
}

// The inverse DFT of w^(g^i), whose period is continued up to `length`, as pairs of parts.
template <typename T>
void WriteFilter(const std::vector<int32_t>& powers, int64_t length, T* parts) {
  constexpr int64_t kRow = kTileRowBytes / sizeof(double);
  const int prime = static_cast<int>(powers.size()) + 1;
  const TileTransform dft =
      TileTransform::SmoothDft(plan::DType::kComplex128, length, plan::Direction::kInverse);
  const Buffer buffer(length * kTileRowBytes);
  auto* tile = buffer.data<double>();
  std::fill_n(tile, length * kRow, 0);
  for (int64_t i = 0; i < length; ++i) {
    tile[i * kRow] = butterfly::Cosine(powers[i % powers.size()], prime);
    tile[i * kRow + kRow / 2] = -butterfly::Sine(powers[i % powers.size()], prime);
  }
  dft.Run(buffer.data());
  for (int64_t k = 0; k < 2 * length; ++k) {
    const double part = tile[dft.order()[k / 2] * kRow + k % 2 * kRow / 2];
    parts[k] = static_cast<T>(part / static_cast<double>(length));
  }
}

}  // namespace

template <typename T>
struct PrimeDft::Loop {
  template <int kVectorBytes>
  static void Run(const ButterflyStage& stage, std::byte* tile) {
    using V = typename VectorOf<T, kVectorBytes>::Type;
    constexpr int64_t kRow = kTileRowBytes / sizeof(V);
    constexpr int64_t kHalf = kRow / 2;
    const PrimeDft& self = *stage.prime_dft;
    const int64_t count = stage.points - 1;
    const int32_t* powers = self.powers_.data();
    const int32_t* order = self.dft_.order();
    const T* filter = self.filter_.data<T>();
    const Buffer buffer(2 * self.length_ * kTileRowBytes);
    V* const terms = buffer.data<V>();
    V* const products = terms + self.length_ * kRow;

    ForEachButterfly<V>(stage, tile, [&](V* row, int64_t distance, int64_t turn) {
      const auto points = [&](int64_t i) { return PointsOf<T>(stage, row + i, distance, turn); };
      for (int64_t q = 0; q < count; ++q) {
        for (int64_t i = 0; i < kHalf; ++i) {
          points(i).Get(powers[q], terms[q * kRow + i], terms[q * kRow + kHalf + i]);
        }
      }
      std::fill(terms + count * kRow, products, V{});
      self.dft_.Run(reinterpret_cast<std::byte*>(terms));

      for (int64_t k = 0; k < self.length_; ++k) {
        for (int64_t i = 0; i < kHalf; ++i) {
          const V* term = terms + order[k] * kRow + i;
          products[k * kRow + i] = term[0] * filter[2 * k] - term[kHalf] * filter[2 * k + 1];
          products[k * kRow + kHalf + i] =
              term[0] * filter[2 * k + 1] + term[kHalf] * filter[2 * k];
        }
      }
      for (int64_t i = 0; i < kHalf; ++i) {
        V x;
        V y;
        points(i).Get(0, x, y);
        points(i).Put(0, x + terms[i], y + terms[kHalf + i]);
        products[i] += x, products[kHalf + i] += y;  // And so to every other result.
      }
      self.dft_.Run(reinterpret_cast<std::byte*>(products));

      for (int64_t m = 0; m < count; ++m) {
        const V* sum = products + order[m] * kRow;
        for (int64_t i = 0; i < kHalf; ++i) points(i).Put(powers[m], sum[i], sum[kHalf + i]);
      }
    });
  }
};

std::optional<int64_t> PrimeDft::ConvolutionLength(int prime) {
  // In sweeps of a tile of `prime` rows. Moving the rows in and out takes about two.
  std::optional<int64_t> best;
  double least = TileTransform::SweepsOf(prime);
  const auto consider = [&](int64_t length) {
    const double sweeps =
        2 + (2 * TileTransform::SweepsOf(length) + 1) * static_cast<double>(length) / prime;
    if (sweeps < least) least = sweeps, best = length;
  };
  consider(prime - 1);
  // Any other length needs room for the sums not to wrap round.
  for (int64_t length = 2 * prime - 3; length < 5 * prime / 2; ++length) consider(length);
  return best;
}

PrimeDft::PrimeDft(plan::DType dtype, int prime, int64_t length)
    : length_(length),
      dft_(TileTransform::SmoothDft(dtype, length, plan::Direction::kForward)),
      powers_(PowersOfAGenerator(prime)),
      filter_(length * SizeOf(dtype)) {
  IsSingle(dtype) ? WriteFilter(powers_, length, filter_.data<float>())
                  : WriteFilter(powers_, length, filter_.data<double>());
}

ButterflyStage::Loop PrimeDft::FindLoop(plan::DType dtype) {
  return IsSingle(dtype) ? Versions<Loop<float>>::For() : Versions<Loop<double>>::For();
}

}  // namespace phasor::cpu
