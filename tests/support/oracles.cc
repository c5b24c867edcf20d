#include "support/oracles.h"

#include <cmath>
#include <limits>
#include <numbers>

namespace phasor::test {
namespace {

// The sum of line[x * stride] roots[k x mod n], spelled out to avoid the library's slow product.
Wide DirectBin(const Wide* line, int64_t stride, const WideVector& roots, size_t k) {
  long double real = 0;
  long double imag = 0;
  for (size_t x = 0, turn = 0; x < roots.size(); ++x, line += stride) {
    real += line->real() * roots[turn].real() - line->imag() * roots[turn].imag();
    imag += line->real() * roots[turn].imag() + line->imag() * roots[turn].real();
    turn += k;
    if (turn >= roots.size()) turn -= roots.size();
  }
  return {real, imag};
}

}  // namespace

Wide RootOfUnity(int64_t numerator, int64_t denominator) {
  const long double turns = static_cast<long double>(numerator % denominator) / denominator;
  return std::polar(1.0L, 2 * std::numbers::pi_v<long double> * turns);
}

WideVector DirectDft(WideVector values, const plan::Shape& shape, const plan::Axes& axes,
                     int sign) {
  for (const int axis : axes) {
    const int64_t length = shape[axis];
    const int64_t stride = plan::ElementCount(plan::Shape(shape.begin() + axis + 1, shape.end()));
    WideVector roots(length);
    for (int64_t k = 0; k < length; ++k) roots[k] = RootOfUnity(sign * k, length);
    WideVector spectrum(values.size());
    for (int64_t i = 0; i < std::ssize(values); ++i) {
      const int64_t k = i / stride % length;
      spectrum[i] = DirectBin(&values[i - k * stride], stride, roots, k);
    }
    values = std::move(spectrum);
  }
  return values;
}

WideVector Scaled(WideVector values, Wide factor) {
  for (Wide& value : values) value *= factor;
  return values;
}

double RelativeError(const WideVector& actual, const WideVector& expected) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (actual.size() != expected.size()) return kInfinity;
  const auto square = [](Wide z) { return z.real() * z.real() + z.imag() * z.imag(); };
  long double error = 0;
  long double size = 0;
  for (size_t i = 0; i < actual.size(); ++i) {
    error += square(actual[i] - expected[i]);
    size += square(expected[i]);
  }
  const long double ratio = std::sqrt(size == 0 ? error : error / size);
  return std::isnan(ratio) ? kInfinity : static_cast<double>(ratio);
}

double ToleranceFor(plan::DType dtype) {
  if (!plan::IsInexact(dtype)) return 0;
  return plan::IsSingle(dtype) ? 1e-6 : 1e-14;
}

}  // namespace phasor::test
