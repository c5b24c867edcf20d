#include "accuracy/samples.h"

#include <cmath>
#include <complex>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

namespace phasor::accuracy {
namespace {

template <typename T>
class Sampler {
 public:
  // A point of a random region, mirrored at random in the axes and the diagonal.
  Complex<T> Point() {
    const std::complex<double> z = PointInRegion();
    const auto x = static_cast<T>(Signed(z.real()));
    const auto y = static_cast<T>(Signed(z.imag()));
    return Choose(2) == 0 ? Complex<T>(x, y) : Complex<T>(y, x);
  }

  // An exponent that leaves most powers in range.
  Complex<T> Exponent() {
    return Complex<T>(Signed(Size(-8, 3)), Choose(2) == 0 ? 0 : Signed(Size(-8, 3)));
  }

 private:
  using Limits = std::numeric_limits<T>;
  static constexpr int kLowest = Limits::min_exponent - Limits::digits;
  static constexpr int kHighest = Limits::max_exponent;

  // NOLINTNEXTLINE(readability-function-cognitive-complexity): a table.
  std::complex<double> PointInRegion() {
    // clang-format off
    switch (Choose(12)) {
      case 0: return {Uniform(0, 2), Uniform(0, 2)};
      case 1: return {Size(-6, 6), Size(-6, 6)};
      case 2: return {Size(-30, 30), Size(-30, 30)};
      case 3: return {AnySize(), AnySize()};
      case 4: return std::polar(AnySize(), Uniform(0, 1));
      case 5: return {Size(-6, 6), Choose(4) == 0 ? 0 : Size(kLowest, 0)};        // The axes.
      case 6: return std::polar(1 + Nudge(), Uniform(0, 1));                      // The circle.
      case 7: return {1 + Nudge(), Choose(2) == 0 ? Nudge() : Size(kLowest, 0)};  // Branch points.
      case 8: return {Choose(64) * std::numbers::pi / 2 + Nudge(), Nudge()};      // Poles, zeros.
      case 9: return {Uniform(0.4, 1.1) * std::log(Limits::max()), Size(-30, 6)};  // exp overflows.
      case 10: return {Size(kHighest - 3, kHighest), Size(kHighest - 3, kHighest)};
      default: return {Size(kLowest, Limits::min_exponent), Size(kLowest, Limits::min_exponent)};
    }
    // clang-format on
  }

  int Choose(int count) { return static_cast<int>(engine_() % count); }
  double Uniform(double low, double high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  double Signed(double x) { return Choose(2) == 0 ? x : -x; }
  // Between 2^low and 2^high, with every binade as likely.
  double Size(int low, int high) {
    return std::ldexp(Uniform(1, 2 - Limits::epsilon()), low + Choose(high - low));
  }
  double AnySize() { return Size(kLowest, kHighest); }
  double Nudge() { return Signed(Size(-Limits::digits - 4, -1)); }

  std::mt19937_64 engine_;
};

}  // namespace

template <typename T>
std::vector<Operands<T>> MakeSamples(Function function, int count) {
  Sampler<T> sampler;
  std::vector<Operands<T>> samples(count);
  for (Operands<T>& sample : samples) {
    sample = {sampler.Point(), function == Function::kPow ? sampler.Exponent() : sampler.Point()};
  }
  return samples;
}

template std::vector<Operands<float>> MakeSamples(Function, int);
template std::vector<Operands<double>> MakeSamples(Function, int);

}  // namespace phasor::accuracy
