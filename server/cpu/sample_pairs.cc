#include "cpu/sample_pairs.h"

#include "cpu/butterfly_stages.h"
#include "cpu/simd.h"
#include "phasor/butterfly.h"

namespace phasor::cpu {

// With a = from[k] and b = conj(from[n - k]), to[k] = scale (a + b + factor (a - b)).
template <typename T>
struct SamplePairs::Loop {
  template <int kVectorBytes>
  static void Run(const SamplePairs& pairs, const std::byte* from, std::byte* to) {
    using V = typename VectorOf<T, kVectorBytes>::Type;
    constexpr int64_t kHalf = kTileRowBytes / 2 / sizeof(V);
    const auto scale = static_cast<T>(pairs.scale_);
    const int64_t n = std::ssize(pairs.rows_) - 1;
    for (int64_t k = 0; k < std::ssize(pairs.factors_); ++k) {
      const auto* a = reinterpret_cast<const V*>(from + pairs.rows_[k] * kTileRowBytes);
      const auto* b = reinterpret_cast<const V*>(from + pairs.rows_[n - k] * kTileRowBytes);
      auto* result = reinterpret_cast<V*>(to + k * kTileRowBytes);
      const std::complex<T> factor(pairs.factors_[k]);
      for (int64_t i = 0; i < kHalf; ++i) {
        V even_re = a[i] * scale;
        V even_im = a[kHalf + i] * scale;
        V odd_re = b[i] * scale;
        V odd_im = b[kHalf + i] * -scale;
        butterfly::SumAndDifference(even_re, odd_re);
        butterfly::SumAndDifference(even_im, odd_im);
        result[i] = even_re + odd_re * factor.real() - odd_im * factor.imag();
        result[kHalf + i] = even_im + odd_re * factor.imag() + odd_im * factor.real();
      }
    }
  }
};

SamplePairs::SamplePairs(plan::DType dtype, int64_t n, plan::Direction direction,
                         const int32_t* order)
    : loop_(IsSingle(dtype) ? Versions<Loop<float>>::For() : Versions<Loop<double>>::For()),
      scale_(direction == plan::Direction::kForward ? 0.5 : 1) {
  const bool forward = direction == plan::Direction::kForward;
  const auto length = static_cast<int>(2 * n);
  for (int k = 0; k <= n; ++k) {
    rows_.push_back(forward ? order[k % n] : k);
    // -i exp(-2 pi i k / length), or its conjugate.
    const std::complex factor(-butterfly::Sine(k, length), -butterfly::Cosine(k, length));
    if (forward || k < n) factors_.push_back(forward ? factor : conj(factor));
  }
}

}  // namespace phasor::cpu
