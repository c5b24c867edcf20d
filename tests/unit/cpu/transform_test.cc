#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

#include "cpu/buffer.h"
#include "cpu/fftw_planner.h"
#include "cpu/tile_transform.h"
#include "gmock/gmock.h"
#include "plan/transforms.h"
#include "support/status_matchers.h"
#include "unit/cpu/step_runner.h"

namespace phasor::cpu {
namespace {

using plan::DftKind;
using plan::Direction;
using plan::DType;
using Exact = std::vector<std::complex<long double>>;

template <typename T>
Exact ToExact(const std::vector<T>& values) {
  return {values.begin(), values.end()};
}

// The direct sum along `axes` of any number of arrays of `shape`.
Exact DirectSum(Exact values, const plan::Shape& shape, const plan::Axes& axes,
                Direction direction = Direction::kForward) {
  const long double turn =
      (direction == Direction::kForward ? -2 : 2) * std::numbers::pi_v<long double>;
  for (const int axis : axes) {
    const int64_t n = shape[axis];
    const int64_t stride = StridesOf(shape)[axis];
    Exact roots(n);
    for (int64_t k = 0; k < n; ++k) roots[k] = std::polar(1.0L, turn * k / n);
    Exact sums(values.size());
    for (int64_t i = 0; i < sums.size(); ++i) {
      const int64_t k = i / stride % n;
      for (int64_t j = 0; j < n; ++j) sums[i] += values[i + (j - k) * stride] * roots[j * k % n];
    }
    values = sums;
  }
  return values;
}

Exact DirectKronecker(const Exact& values, const plan::Radices& radices, Direction direction) {
  plan::Axes axes(radices.size());
  std::iota(axes.begin(), axes.end(), 0);
  return DirectSum(values, {radices.begin(), radices.end()}, axes, direction);
}

double RelativeError(const Exact& actual, const Exact& expected) {
  EXPECT_EQ(actual.size(), expected.size());
  long double error = 0;
  long double norm = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    error += std::norm(actual.at(i) - expected[i]);
    norm += std::norm(expected[i]);
  }
  return static_cast<double>(std::sqrt(error / norm));
}

// Also checks that a separate input is left as it was.
template <typename Out, typename In>
std::vector<Out> Transformed(plan::Transform transform, const std::vector<In>& input, int tasks,
                             size_t output_size, bool in_place = false) {
  StepRunner runner(tasks);
  transform.input = runner.Add(transform.input.dtype, input);
  transform.output = in_place ? transform.input
                              : runner.Add(transform.output.dtype, std::vector<Out>(output_size));
  runner.Run({transform});
  if (!in_place && transform.kind != DftKind::kHalfToReal) {
    EXPECT_EQ(std::memcmp(runner.Read<In>(transform.input).data(), input.data(),
                          input.size() * sizeof(In)),
              0);
  }
  return runner.Read<Out>(transform.output);
}

template <typename T>
double ErrorOfComplex(plan::Transform transform, int tasks, bool in_place) {
  const auto input = RandomValues<std::complex<T>>(plan::ElementCount(transform.shape) * tasks);
  transform.input.dtype = transform.output.dtype =
      sizeof(T) == 4 ? DType::kComplex64 : DType::kComplex128;
  return RelativeError(
      ToExact(Transformed<std::complex<T>>(transform, input, tasks, input.size(), in_place)),
      transform.radices.empty()
          ? DirectSum(ToExact(input), transform.shape, transform.axes, transform.direction)
          : DirectKronecker(ToExact(input), transform.radices, transform.direction));
}

struct DftCase {
  plan::Shape shape;
  plan::Axes axes;
  int tasks;
};

class DftTest : public testing::TestWithParam<DftCase> {};

TEST_P(DftTest, ComplexMatchesTheDirectSum) {
  const auto& [shape, axes, tasks] = GetParam();
  EXPECT_LT(ErrorOfComplex<float>({shape, axes}, tasks, false), 1e-6);
  EXPECT_LT(
      ErrorOfComplex<float>({shape, axes, DftKind::kComplex, Direction::kInverse}, tasks, true),
      1e-6);
  EXPECT_LT(ErrorOfComplex<double>({shape, axes}, tasks, true), 2e-15);
}

TEST_P(DftTest, RealGivesHalfOfItAndComesBack) {
  const auto& [shape, axes, tasks] = GetParam();
  const int64_t n = shape[axes.back()];
  const int64_t stride = StridesOf(shape)[axes.back()];
  const auto signal = RandomValues<float>(plan::ElementCount(shape) * tasks);
  const Exact full = DirectSum(ToExact(signal), shape, axes);
  Exact expected;
  for (int64_t i = 0; i < full.size(); ++i) {
    if (i / stride % n <= n / 2) expected.push_back(full[i]);
  }
  const plan::Operand real = {.dtype = DType::kFloat32};
  const plan::Operand complex = {.dtype = DType::kComplex64};
  const auto half = Transformed<std::complex<float>>(
      {shape, axes, DftKind::kRealToHalf, Direction::kForward, {}, real, complex}, signal, tasks,
      expected.size());
  EXPECT_LT(RelativeError(ToExact(half), expected), 1e-6);

  if (axes.size() > 1) return;
  auto back = Transformed<float>(
      {shape, axes, DftKind::kHalfToReal, Direction::kInverse, {}, complex, real}, half, tasks,
      signal.size());
  for (float& value : back) value /= static_cast<float>(n);
  EXPECT_LT(RelativeError(ToExact(back), ToExact(signal)), 1e-6);
}

INSTANTIATE_TEST_SUITE_P(Shapes, DftTest,
                         testing::Values(DftCase{{1}, {0}, 2}, DftCase{{700, 3}, {1}, 3},
                                         DftCase{{5, 67}, {1}, 3}, DftCase{{256}, {0}, 1},
                                         DftCase{{3, 5, 515}, {1}, 3}, DftCase{{2, 33, 19}, {1}, 2},
                                         DftCase{{65, 131}, {0}, 2}, DftCase{{17, 256}, {0}, 1},
                                         DftCase{{19, 210}, {1}, 2}, DftCase{{17, 45}, {1}, 1},
                                         DftCase{{16, 38}, {1}, 2}, DftCase{{241, 17}, {0}, 1},
                                         DftCase{{16, 257}, {1}, 1}, DftCase{{48, 50}, {0, 1}, 1},
                                         DftCase{{256, 9}, {0}, 1}, DftCase{{17, 359}, {1}, 1},
                                         DftCase{{16, 4 * 101}, {1}, 1},
                                         DftCase{{263 * 2, 17}, {0}, 1}, DftCase{{18, 512}, {1}, 2},
                                         DftCase{{16, 18}, {1}, 1}, DftCase{{25, 66, 2}, {1}, 2},
                                         DftCase{{2 * 11 * 13, 16}, {0}, 1},
                                         DftCase{{18, 21}, {0, 1}, 3},
                                         DftCase{{18, 3, 7}, {2, 0}, 1}, DftCase{{67, 2}, {0}, 5}));

TEST(DftRowsTest, ANanStaysInItsOwnRow) {
  for (const int64_t n : {8, 15, 64, 1009, 4099}) {
    auto signal = RandomValues<float>(5 * n);
    const plan::Transform transform = {.shape = {n},
                                       .axes = {0},
                                       .kind = DftKind::kRealToHalf,
                                       .input = {.dtype = DType::kFloat32},
                                       .output = {.dtype = DType::kComplex64}};
    const int64_t half = n / 2 + 1;
    auto clean = Transformed<std::complex<float>>(transform, signal, 5, 5 * half);
    signal[2 * n + 1] = NAN;
    auto spoilt = Transformed<std::complex<float>>(transform, signal, 5, 5 * half);
    clean.erase(clean.begin() + 2 * half, clean.begin() + 3 * half);
    spoilt.erase(spoilt.begin() + 2 * half, spoilt.begin() + 3 * half);
    EXPECT_EQ(spoilt, clean) << n;
  }
}

// Too long for the direct sum, so single precision is set beside double.
TEST(DftRowsTest, LongAndPrimeLinesKeepSinglePrecision) {
  for (const int64_t n : {1009, 4099, 65537, 100003, 131072, 531441}) {
    const auto narrow = RandomValues<std::complex<float>>(n);
    const std::vector<std::complex<double>> wide(narrow.begin(), narrow.end());
    const auto of = [&](DType dtype) {
      return plan::Transform{.shape = {n}, .axes = {0}, .input = {.dtype = dtype}};
    };
    EXPECT_LT(
        RelativeError(
            ToExact(Transformed<std::complex<float>>(of(DType::kComplex64), narrow, 1, n, true)),
            ToExact(Transformed<std::complex<double>>(of(DType::kComplex128), wide, 1, n, true))),
        1e-6)
        << n;
  }
}

TEST(DftRowsTest, LinesTooLongForACacheMatchDirectSumsAtSampledFrequencies) {
  for (const int64_t n : {1 << 19, 600'075}) {
    const auto input = RandomValues<std::complex<double>>(2 * n);
    const bool in_place = n % 2 == 0;
    const plan::Operand operand = {.dtype = DType::kComplex128};
    const auto output =
        Transformed<std::complex<double>>({{n},
                                           {0},
                                           DftKind::kComplex,
                                           in_place ? Direction::kInverse : Direction::kForward,
                                           {},
                                           operand,
                                           operand},
                                          input, 2, 2 * n, in_place);
    for (const int64_t k : {int64_t{1031}, n - 7}) {
      std::complex<long double> sum;
      for (int64_t j = 0; j < n; ++j) {
        const long double angle = 2 * std::numbers::pi_v<long double> * (j * k % n) / n;
        sum +=
            std::complex<long double>(input[n + j]) * std::polar(1.0L, in_place ? angle : -angle);
      }
      EXPECT_LT(std::abs(std::complex<long double>(output[n + k]) - sum), 2e-15 * std::sqrt(n));
    }
  }
}

TEST(DftRowsTest, TablesThatCannotFitAreRefusedBeforeFftwTriesThem) {
  constexpr int64_t kHugePrime = 1'099'511'627'791;
  EXPECT_THAT(FftwPlanner().Plan({.length = kHugePrime}),
              test::FailsWith(absl::StatusCode::kResourceExhausted, "1099511627791"));
}

TEST(DftRowsTest, LongColumnsMatchTheSameLinesAlone) {
  constexpr int64_t kLength = 66'000;
  constexpr int64_t kColumns = 3;
  const auto matrix = RandomValues<std::complex<float>>(kLength * kColumns);
  const auto last_column = [](const auto& values) {
    std::vector<std::complex<float>> column(kLength);
    for (int64_t i = 0; i < kLength; ++i) column[i] = values[i * kColumns + kColumns - 1];
    return column;
  };
  const auto spectra = [](const auto& values, int64_t columns) {
    return Transformed<std::complex<float>>(
        {.shape = {kLength, columns}, .axes = {0}, .input = {.dtype = DType::kComplex64}}, values,
        1, values.size(), true);
  };
  EXPECT_LT(RelativeError(ToExact(last_column(spectra(matrix, kColumns))),
                          ToExact(spectra(last_column(matrix), 1))),
            1e-6);
}

plan::Transform KroneckerOf(const plan::Radices& radices, int64_t rows) {
  return {.shape = {rows, plan::ElementCount({radices.begin(), radices.end()})},
          .axes = {1},
          .radices = radices};
}

TEST(KroneckerTest, MatchesTheDirectSumInOnePassOrSeveral) {
  for (const plan::Radices& radices : {plan::Radices{2},
                                       {3, 5, 7},
                                       {2, 2, 3, 3, 3, 2},
                                       {32, 31},
                                       {6, 6, 11, 13},
                                       plan::Radices(13, 2),
                                       plan::Radices(8, 3),
                                       plan::Radices(5, 4)}) {
    plan::Transform transform = KroneckerOf(radices, 1);
    EXPECT_LT(ErrorOfComplex<float>(transform, 1, false), 1e-6) << transform.shape[1];
    transform.direction = Direction::kInverse;
    EXPECT_LT(ErrorOfComplex<double>(transform, 3, true), 2e-15) << transform.shape[1];
  }
  EXPECT_LT(ErrorOfComplex<float>(KroneckerOf({3, 3, 3, 3}, 37), 2, false), 1e-6);
}

template <typename T>
void CheckWalsh(DType dtype, int bits, int rows) {
  plan::Transform transform = KroneckerOf(plan::Radices(bits, 2), rows);
  transform.input.dtype = transform.output.dtype = dtype;
  const auto input = RandomValues<T>(rows << bits, 100);
  std::vector<T> expected;
  for (const auto sum : DirectKronecker(ToExact(input), transform.radices, Direction::kForward)) {
    expected.push_back(std::llround(sum.real()));
  }
  EXPECT_EQ(Transformed<T>(transform, input, 1, input.size()), expected);
}

TEST(KroneckerTest, IntegersAreExact) {
  CheckWalsh<int32_t>(DType::kInt32, 3, 70);
  CheckWalsh<int32_t>(DType::kInt32, 13, 1);
  CheckWalsh<int64_t>(DType::kInt64, 11, 3);
}

TEST(KroneckerTest, EveryRadixIsRightAtEveryVectorWidth) {
  constexpr int64_t kLanes = kTileRowBytes / 2 / sizeof(double);
  for (int width = 0; width <= static_cast<int>(WidestVectors()); ++width) {
    for (int radix = 2; radix <= plan::kMaxKroneckerRadix; ++radix) {
      const Exact input = ToExact(RandomValues<std::complex<double>>(radix * kLanes));
      const Buffer tile(radix * kTileRowBytes);
      const auto lane = [&](size_t i) { return tile.data<double>() + i + i / kLanes * kLanes; };
      for (size_t i = 0; i < input.size(); ++i) {
        lane(i)[0] = input[i].real(), lane(i)[kLanes] = input[i].imag();
      }
      TileTransform::Kronecker(DType::kComplex128, {radix}, Direction::kForward,
                               static_cast<VectorWidth>(width))
          .Run(tile.data());
      Exact output;
      for (size_t i = 0; i < input.size(); ++i) output.emplace_back(lane(i)[0], lane(i)[kLanes]);
      EXPECT_LT(RelativeError(output, DirectSum(input, {radix, kLanes}, {0})), 5e-16) << radix;
    }
  }
}

}  // namespace
}  // namespace phasor::cpu
