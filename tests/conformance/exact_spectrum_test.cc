#include <bit>

#include "conformance/call_text.h"
#include "conformance/harness.h"

namespace phasor::test {
namespace {

int64_t DigitDot(int64_t u, int64_t x, int64_t p) {
  int64_t dot = 0;
  for (; u > 0; u /= p, x /= p) dot += u % p * (x % p);
  return dot % p;
}

// c[row, u, j] from its definition, with exp(sign 2 pi i u.x / p) as the kernel.
WideVector DirectCounts(const HostArray& input, int64_t p, bool phase, int sign = -1) {
  const int64_t n = input.spec.shape.back();
  const WideVector values = input.values();
  WideVector counts(values.size() * p);
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    for (int64_t x = 0; x < n; ++x) {
      const Wide value = values[i - i % n + x];
      const int64_t f = phase ? static_cast<int64_t>(value.real()) : 0;
      counts[i * p + (f + p + sign * DigitDot(i % n, x, p)) % p] += phase ? 1 : value;
    }
  }
  return counts;
}

class ExactCountsTest : public testing::TestWithParam<std::pair<int64_t, int64_t>> {
 protected:
  std::string Call(const std::string& more = "") const {
    return absl::StrCat("chrestenson { exact: true radix: ", p_, " ", more, " }");
  }

  const int64_t p_ = GetParam().first;
  const int64_t n_ = GetParam().second;
};

TEST_P(ExactCountsTest, CountsThePhasesOfATruthVector) {
  const HostArray f =
      GenerateArray(DType::kUint8, {2, n_}, [&](int64_t x) { return Wide(x * x / 5 % p_); });
  EXPECT_TRUE(IsExactly(Compute(Call("phase: true"), {f}), {DType::kInt32, {2, n_, p_}},
                        DirectCounts(f, p_, /*phase=*/true)));
}

TEST_P(ExactCountsTest, SumsValuesPastThePrecisionOfADouble) {
  const HostArray z = GenerateArray(DType::kInt64, {n_}, [](int64_t x) {
    return Wide((x % 3 - 1) * (int64_t{1} << 54) + x * x);
  });
  EXPECT_TRUE(IsExactly(Compute(Call(), {z}), {DType::kInt64, {n_, p_}},
                        DirectCounts(z, p_, /*phase=*/false)));
}

INSTANTIATE_TEST_SUITE_P(Radices, ExactCountsTest,
                         testing::ValuesIn(std::vector<std::pair<int64_t, int64_t>>{
                             {3, 1}, {3, 243}, {4, 64}, {6, 36}, {7, 49}, {11, 121}, {67, 67}}));

TEST(ExactSpectrumTest, AnUnscaledInverseTurnsTheOtherWay) {
  const HostArray z = RandomArray(DType::kUint8, {25});
  EXPECT_TRUE(
      IsExactly(Compute("chrestenson { exact: true radix: 5 inverse: true norm: FORWARD }", {z}),
                {DType::kInt32, {25, 5}}, DirectCounts(z, 5, /*phase=*/false, +1)));
}

TEST(ExactSpectrumTest, TernarySumsOfTheLargestInt32AreExactInBothDirections) {
  const HostArray z = GenerateArray(DType::kInt32, {2, 243}, [](int64_t x) {
    return Wide(x % 7 == 0 ? -2147483648.0L : 2147483647 - x);
  });
  EXPECT_TRUE(IsExactly(Compute("chrestenson { exact: true radix: 3 }", {z}),
                        {DType::kInt64, {2, 243, 3}}, DirectCounts(z, 3, /*phase=*/false)));
  EXPECT_TRUE(
      IsExactly(Compute("chrestenson { exact: true radix: 3 inverse: true norm: FORWARD }", {z}),
                {DType::kInt64, {2, 243, 3}}, DirectCounts(z, 3, /*phase=*/false, +1)));
}

TEST(ExactSpectrumTest, PaleyOrderMovesWholeRowsOfCounts) {
  // f is the low digit, so W peaks at the digits (0, 1).
  const HostArray f = GenerateArray(DType::kUint8, {9}, [](int64_t x) { return Wide(x % 3); });
  WideVector expected(27, 3);
  std::ranges::copy(WideVector{9, 0, 0}, expected.begin() + 9);
  EXPECT_TRUE(
      IsExactly(Compute("chrestenson { exact: true phase: true radix: 3 order: PALEY }", {f}),
                {DType::kInt32, {9, 3}}, expected));
}

TEST(ExactSpectrumTest, RadixTwoWidensBeforeInt32CouldOverflow) {
  const HostArray z = Vector(DType::kInt32, {2147483647, 2147483647, -2147483648.0L, 1});
  EXPECT_TRUE(IsExactly(Compute("chrestenson { exact: true radix: 2 }", {z}), {DType::kInt64, {4}},
                        {2147483647, -2147483649.0L, 6442450941.0L, 2147483649.0L}));
}

TEST(ExactSpectrumTest, TheInnerProductFunctionIsItsOwnDualAtAMillionPoints) {
  const auto bent = [](int64_t x) { return std::popcount(static_cast<uint64_t>(x & x >> 10)) % 2; };
  const HostArray f =
      GenerateArray(DType::kBool, {1 << 20}, [&](int64_t x) { return Wide(bent(x)); });
  ASSERT_OK_AND_ASSIGN(const HostArray w,
                       Compute("chrestenson { exact: true phase: true radix: 2 }", {f}));
  EXPECT_TRUE(w == GenerateArray(DType::kInt32, {1 << 20},
                                 [&](int64_t u) { return Wide(1024 - 2048 * bent(u)); }));
}

TEST(ExactSpectrumTest, RefusesValuesThatCouldOverflowOrAreNotWhole) {
  const std::string call = "chrestenson { exact: true radix: 2 }";
  EXPECT_THAT(Compute(call, {Vector(DType::kInt64, {0x1p62L, 0x1p62L})}),
              FailsWith(absl::StatusCode::kInvalidArgument, "overflow"));
  EXPECT_THAT(Compute(call, {Vector(DType::kFloat64, {1, 2.5})}),
              FailsWith(absl::StatusCode::kInvalidArgument, "holds 2.5"));
  EXPECT_TRUE(
      IsExactly(Compute(call, {Vector(DType::kFloat64, {1, 2})}), {DType::kInt64, {2}}, {3, -1}));
}

}  // namespace
}  // namespace phasor::test
