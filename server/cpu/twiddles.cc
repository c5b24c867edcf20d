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
  static void Run(const double* roots, int64_t count, std::byte* values) {
    std::array<T, 2 * kTwiddleRun> places;
    std::copy_n(roots, places.size(), places.begin());
    const double* runs = roots + places.size();
    for (int64_t first = 0; first < count; first += kTwiddleRun, runs += 2) {
      T* parts = reinterpret_cast<T*>(values) + 2 * first;
      const Complex<T> run(static_cast<T>(runs[0]), static_cast<T>(runs[1]));
      for (int64_t i = 0; i < 2 * std::min(kTwiddleRun, count - first); i += 2) {
        const Complex<T> factor = PlainProduct(run, {places[i], places[i + 1]});
        const Complex<T> product = PlainProduct(factor, {parts[i], parts[i + 1]});
        parts[i] = product.real(), parts[i + 1] = product.imag();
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

void Twiddles::Apply(int64_t row, std::byte* values) const {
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
  multiply_(roots, count_, values);
}

}  // namespace phasor::cpu
