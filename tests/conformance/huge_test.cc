// Sizes past 32-bit indices. Programs make the inputs on the device, and return a few values.

#include <cstdlib>

#include "absl/strings/str_format.h"
#include "conformance/call_text.h"
#include "conformance/harness.h"

namespace phasor::test {
namespace {

class HugeTest : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("PHASOR_HUGE_TESTS") == nullptr) {  // NOLINT(concurrency-mt-unsafe)
      GTEST_SKIP() << "needs tens of GiB; set PHASOR_HUGE_TESTS to run it";
    }
  }

  // Transforms an array that is zero but for the last 8 places, which hold 1 to 8, and compares
  // some bins with sums of kernel(bin, place).
  template <typename Kernel>
  static void ExpectSampledBins(const Shape& shape, const std::string& transform, Kernel kernel) {
    const int64_t n = plan::ElementCount(shape);
    const std::string program = ProgramText({
        StepText("i", absl::StrFormat("grid { shape: %d }", n)),
        StepText("ramp", FormulaText(absl::StrFormat("maximum(i - %d, 0) + 0j", n - 9),
                                     "dtype: COMPLEX64")),
        StepText("x", "reshape { shape: " + ListText(shape) + " }", {"ramp"}),
        StepText("spectrum", transform, {"x"}),
        StepText("flat", "reshape { shape: -1 }", {"spectrum"}),
        StepText("samples", "take {}", {"flat", "bins"}),
    });
    const std::vector<int64_t> bins = {0,       1,    123'456'789, (int64_t{1} << 31) + 12'345,
                                       n - 777, n - 1};
    WideVector expected(bins.size());
    for (size_t b = 0; b < bins.size(); ++b) {
      for (int value = 1; value <= 8; ++value)
        expected[b] += Wide(value) * kernel(bins[b], n - 9 + value);
    }
    const HostArray places = Vector(DType::kInt64, WideVector(bins.begin(), bins.end()));
    EXPECT_TRUE(IsClose(Compute(program, {{"bins", places}}),
                        {DType::kComplex64, places.spec.shape}, expected));
  }
};

TEST_F(HugeTest, AnFftOfMoreThanTwoToThe31Elements) {
  constexpr int64_t kSide = 1024;
  constexpr int64_t kPlanes = 2100;
  ExpectSampledBins({kPlanes, kSide, kSide}, "fft { axes: [0, 1, 2] }", [](int64_t k, int64_t x) {
    return RootOfUnity(-(k / kSide / kSide) * (x / kSide / kSide), kPlanes) *
           RootOfUnity(-(k / kSide % kSide) * (x / kSide % kSide) - (k % kSide) * (x % kSide),
                       kSide);
  });
}

TEST_F(HugeTest, AnFftOfOneLineOfMoreThanTwoToThe31Elements) {
  constexpr int64_t kLength = int64_t{525} << 22;
  ExpectSampledBins({kLength}, "fft {}",
                    [](int64_t k, int64_t x) { return RootOfUnity(-k * x, kLength); });
}

TEST_F(HugeTest, AChrestensonSpectrumOfMoreThanTwoToThe31Elements) {
  // 6^12 is a little above 2^31.
  ExpectSampledBins({2'176'782'336}, "chrestenson { radix: 6 }", [](int64_t u, int64_t x) {
    int64_t dot = 0;
    for (; u > 0; u /= 6, x /= 6) dot += u % 6 * (x % 6);
    return RootOfUnity(-dot, 6);
  });
}

TEST_F(HugeTest, TheTopSixteenthOfMoreThanTwoToThe31Values) {
  constexpr int64_t kEach = (1 << 27) + 1000;  // Of the values 0 to 15, which take turns.
  const std::string program = ProgramText({
      StepText("i", absl::StrFormat("grid { shape: %d }", 16 * kEach)),
      StepText("x", FormulaText("i % 16", "dtype: FLOAT32")),
      StepText("top", absl::StrFormat("top_k { k: %d }", kEach + 2), {"x"}),
      StepText("samples", "take {}", {"top.indices", "ranks"}),
  });
  const HostArray ranks = Vector(DType::kInt64, {0, 1, kEach - 1, kEach, kEach + 1});
  EXPECT_TRUE(IsExactly(Compute(program, {{"ranks", ranks}}), ranks.spec,
                        {15, 31, 16 * kEach - 1, 14, 30}));
}

TEST_F(HugeTest, SumsAndMeansOfTwoToThe30ValuesAreAccurate) {
  const std::string program = ProgramText({
      StepText("i", "grid { shape: 1073741824 }"),
      StepText("x", FormulaText("0.1 + (i >= 536870912)", "dtype: FLOAT32")),
      StepText("sum", "reduce { kind: SUM }", {"x"}),
      StepText("mean", "reduce { kind: MEAN }", {"x"}),
      "outputs: ['sum', 'mean']",
  });
  ASSERT_OK_AND_ASSIGN(const NamedArrays out, RunCall(program));
  EXPECT_TRUE(IsClose(out.at(0).array, {DType::kFloat32}, {0.6L * (1 << 30)}));
  EXPECT_TRUE(IsClose(out.at(1).array, {DType::kFloat32}, {0.6L}));
}

}  // namespace
}  // namespace phasor::test
