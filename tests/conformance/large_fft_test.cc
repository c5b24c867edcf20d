// Arrays of over a million elements, for which a GPU takes other routes than for small ones.

#include <cmath>
#include <random>

#include "conformance/call_text.h"
#include "conformance/harness.h"

namespace phasor::test {
namespace {

// A transform along the middle axis. Its lines are a few random ones, times exact factors.
struct LargeCase {
  DType dtype;
  Shape shape;
  bool inverse = false;

  static constexpr int kLines = 7;

  bool real() const { return !plan::IsComplex(dtype); }

  // An array whose lines are the first `count` elements of those of `lines`.
  WideVector Spread(const WideVector& lines, int64_t count) const {
    WideVector values(shape[0] * count * shape[2]);
    for (int64_t i = 0; i < std::ssize(values); ++i) {
      const int64_t line = i / shape[2] / count * shape[2] + i % shape[2];
      values[i] = lines[line % kLines * shape[1] + i / shape[2] % count] * Wide(1 << line % 3);
    }
    return values;
  }

  std::string Text() const {
    return absl::StrCat("fft { axes: 1 ", inverse ? "inverse: true norm: FORWARD " : "",
                        real() ? "real: true " : "", "}");
  }

  // Transforms an array of `lines`, with a NaN in its first line, and compares it with `spectra`.
  void Check(const WideVector& lines, const WideVector& spectra) const {
    const int64_t count = real() ? shape[1] / 2 + 1 : shape[1];
    HostArray input = MakeArray(dtype, shape, Spread(lines, shape[1]));
    input.Set(0, kWideNan);
    const WideVector expected = Spread(spectra, count);

    ASSERT_OK_AND_ASSIGN(HostArray output, Compute(Text(), {input}));

    EXPECT_TRUE(std::isnan(output[0].real()));
    for (int64_t k = 0; k < count; ++k) output.Set(k * shape[2], expected[k * shape[2]]);
    EXPECT_TRUE(IsClose(output, {plan::ComplexOf(dtype), {shape[0], count, shape[2]}}, expected));
  }
};

void PrintTo(const LargeCase& c, std::ostream* out) { *out << plan::ToString(c.shape) << c.Text(); }

class LargeFftTest : public testing::TestWithParam<LargeCase> {};

TEST_P(LargeFftTest, MatchesTheDirectSumAndKeepsANanToItsLine) {
  const LargeCase& c = GetParam();
  const HostArray lines = RandomArray(c.dtype, {LargeCase::kLines, c.shape[1]});
  c.Check(lines.values(), DirectDft(lines.values(), lines.spec.shape, {1}, c.inverse ? 1 : -1));
}

INSTANTIATE_TEST_SUITE_P(
    Routes, LargeFftTest,
    testing::Values(
        LargeCase{DType::kComplex64, {1041, 1009, 1}},
        LargeCase{DType::kComplex64, {401, 2621, 1}, true},
        LargeCase{DType::kComplex128, {2400, 443, 1}, true},
        LargeCase{DType::kComplex64, {50, 283, 77}}, LargeCase{DType::kComplex64, {3, 37, 9999}},
        LargeCase{DType::kFloat32, {30001, 37, 1}}, LargeCase{DType::kFloat32, {50001, 21, 1}},
        LargeCase{DType::kFloat32, {45601, 23, 1}}, LargeCase{DType::kFloat64, {87383, 12, 1}},
        LargeCase{DType::kComplex64, {1, 1008, 1043}},
        LargeCase{DType::kComplex64, {2, 1000, 525}, true},
        LargeCase{DType::kComplex64, {1, 2048, 515}}, LargeCase{DType::kComplex64, {1, 2250, 470}},
        LargeCase{DType::kComplex64, {1, 3375, 311}}, LargeCase{DType::kComplex64, {999, 60, 19}},
        LargeCase{DType::kComplex128, {3, 250, 1401}}, LargeCase{DType::kFloat32, {1, 360, 2915}},
        LargeCase{DType::kComplex128, {383, 2744, 1}, true},
        LargeCase{DType::kFloat32, {900, 1187, 1}}, LargeCase{DType::kFloat32, {1100, 2018, 1}},
        LargeCase{DType::kFloat64, {9, 131, 901}}));

// Lines that are too long for a tile, and for a whole direct sum.
class LongLineTest : public testing::TestWithParam<LargeCase> {};

TEST_P(LongLineTest, ImpulsesGiveTheirSumAndKeepANanToItsLine) {
  const LargeCase& c = GetParam();
  const int64_t length = c.shape[1];
  const int64_t count = std::min<int64_t>(LargeCase::kLines, c.shape[0] * c.shape[2]);
  WideVector roots(length);
  for (int64_t k = 0; k < length; ++k) roots[k] = RootOfUnity(c.inverse ? k : -k, length);
  WideVector lines(count * length);
  WideVector spectra(count * length);
  std::mt19937_64 random(length);
  for (int64_t start = 0; start < count * length; start += length) {
    for (int height = 1; height <= 4; ++height) {
      const auto place = static_cast<int64_t>(random() % length);
      const Wide impulse(height, c.real() ? 0 : 5 - height);
      lines[start + place] += impulse;
      for (int64_t k = 0; k < length; ++k)
        spectra[start + k] += impulse * roots[k * place % length];
    }
  }
  c.Check(lines, spectra);
}

INSTANTIATE_TEST_SUITE_P(Routes, LongLineTest,
                         testing::Values(LargeCase{DType::kComplex64, {17, 65536, 1}, true},
                                         LargeCase{DType::kComplex128, {11, 100'000, 1}, true},
                                         LargeCase{DType::kComplex64, {1, 8192, 129}},
                                         LargeCase{DType::kComplex128, {3, 9 * 29 * 31, 45}},
                                         LargeCase{DType::kComplex64, {2, 177'147, 3}, true},
                                         LargeCase{DType::kComplex64, {1, 4'320'000, 2}},
                                         LargeCase{DType::kComplex128, {2, 1'080'000, 1}, true},
                                         LargeCase{DType::kComplex64, {105, 10'007, 1}},
                                         LargeCase{DType::kComplex128, {1, 4093, 257}, true},
                                         LargeCase{DType::kComplex64, {4, 300'007, 1}, true},
                                         LargeCase{DType::kComplex64, {8, 131 * 1024, 1}},
                                         LargeCase{DType::kComplex128, {1, 101 * 331, 33}, true},
                                         LargeCase{DType::kFloat32, {53, 101 * 201, 1}},
                                         LargeCase{DType::kFloat64, {129, 8191, 1}},
                                         LargeCase{DType::kFloat32, {54, 2 * 20'011, 1}},
                                         LargeCase{DType::kFloat32, {15, 78'125, 1}},
                                         LargeCase{DType::kFloat64, {1, 20'000, 107}}));

class LongRealFftTest : public testing::TestWithParam<plan::ArraySpec> {};

// Line r is an impulse at place r + 1, but for NaNs in the second line of the second task.
TEST_P(LongRealFftTest, EachLineAndTaskKeepsToItself) {
  const auto& [dtype, shape] = GetParam();
  const int64_t length = shape[1];
  const int64_t count = length / 2 + 1;
  const HostArray clean = GenerateArray(
      dtype, shape, [&](int64_t i) { return Wide(i % length == i / length + 1 ? 1 : 0); });
  HostArray spoilt = clean;
  spoilt.Set(length, kWideNan);
  WideVector expected(shape[0] * count);
  for (int64_t i = 0; i < std::ssize(expected); ++i) {
    expected[i] = RootOfUnity(-(i / count + 1) * (i % count), length);
  }
  const std::string call = "fft { real: true }";

  auto results = RunBatch({{call, {clean}}, {call, {spoilt}}});

  ASSERT_THAT(results, testing::Each(IsOk()));
  HostArray& beside_nans = results[1]->front().array;
  EXPECT_TRUE(std::isnan(beside_nans[count].real()));
  for (int64_t i = count; i < 2 * count; ++i) beside_nans.Set(i, expected[i]);
  for (const auto& result : results) {
    EXPECT_TRUE(
        IsClose(result->front().array, {plan::ComplexOf(dtype), {shape[0], count}}, expected));
  }
}

INSTANTIATE_TEST_SUITE_P(Routes, LongRealFftTest,
                         testing::Values(plan::ArraySpec{DType::kFloat32, {513, 2048}},
                                         plan::ArraySpec{DType::kFloat32, {111, 9450}},
                                         plan::ArraySpec{DType::kFloat32, {17, 65536}},
                                         plan::ArraySpec{DType::kFloat32, {97, 11000}},
                                         plan::ArraySpec{DType::kFloat64, {257, 4096}},
                                         plan::ArraySpec{DType::kFloat64, {3, 360000}}));

}  // namespace
}  // namespace phasor::test
