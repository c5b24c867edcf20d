#include "cpu/twiddles.h"

#include <algorithm>
#include <array>

#include "cpu/buffer.h"
#include "cpu/simd.h"
#include "phasor/complex.h"

namespace phasor::cpu {
namespace {

// Each factor is a product of two roots: one for its place in a run, and one for the run.
constexpr int64_t kTwiddleRun = 64;

// `roots` has the parts of the roots for the places, and then those for the runs.
template <typename T>
struct TwiddleLoop {
  template <int kVectorBytes>
  static void Run(const double* roots, const std::byte* from, int64_t count, std::byte* to) {
    std::array<T, 2 * kTwiddleRun> places;
    std::copy_n(roots, places.size(), places.begin());
    const double* runs = roots + places.size();
    for (int64_t first = 0; first < count; first += kTwiddleRun, runs += 2) {
      const T* __restrict in = reinterpret_cast<const T*>(from) + 2 * first;
      T* __restrict out = reinterpret_cast<T*>(to) + 2 * first;
      const Complex<T> run(static_cast<T>(runs[0]), static_cast<T>(runs[1]));
      for (int64_t i = 0; i < 2 * std::min(kTwiddleRun, count - first); i += 2) {
        const Complex<T> factor = PlainProduct(run, {places[i], places[i + 1]});
        const Complex<T> product = PlainProduct(factor, {in[i], in[i + 1]});
        out[i] = product.real(), out[i + 1] = product.imag();
      }
    }
  }
};

}  // namespace

Twiddles::Twiddles(plan::DType dtype, plan::Direction direction, int64_t length, int64_t count)
    : inverse_(direction == plan::Direction::kInverse),
      length_(length),
      count_(count),
      phasors_(FindOpLoop(plan::Op::kUnitPhasor, plan::DType::kFloat64, plan::DType::kComplex128)),
      multiply_(IsSingle(dtype) ? Versions<TwiddleLoop<float>>::For()
                                : Versions<TwiddleLoop<double>>::For()) {}

void Twiddles::Apply(int64_t row, const std::byte* from, std::byte* to) const {
  const int64_t root_count = kTwiddleRun + plan::CeilDivide(count_, kTwiddleRun);
  const Buffer buffer(3 * root_count * sizeof(double));
  auto* roots = buffer.data<double>();
  double* turns = roots + 2 * root_count;
  for (int64_t i = 0; i < root_count; ++i) {
    const int64_t power = row * (i < kTwiddleRun ? i : (i - kTwiddleRun) * kTwiddleRun);
    const int64_t nearest = 2 * power > length_ ? power - length_ : power;
    turns[i] = static_cast<double>(inverse_ ? nearest : -nearest) / static_cast<double>(length_);
  }
  const auto* operand = reinterpret_cast<const std::byte*>(turns);
  phasors_(&operand, buffer.data(), root_count);
  multiply_(roots, from, count_, to);
}

}  // namespace phasor::cpu
