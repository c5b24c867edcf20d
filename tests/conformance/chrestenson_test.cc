#include <algorithm>
#include <numeric>

#include "conformance/call_text.h"
#include "conformance/harness.h"

namespace phasor::test {
namespace {

std::string RadicesCall(const Shape& radices, const std::string& more = "") {
  return absl::StrCat("chrestenson { radices: ", ListText(radices), " ", more, " }");
}

WideVector DirectChrestenson(const WideVector& z, const Shape& radices, int sign = -1) {
  Shape shape = radices;
  shape.insert(shape.begin(), std::ssize(z) / plan::ElementCount(radices));
  plan::Axes axes(radices.size());
  std::iota(axes.begin(), axes.end(), 1);
  return DirectDft(z, shape, axes, sign);
}

// The place of each natural index in Paley order.
int64_t PaleyPlace(int64_t u, const Shape& radices) {
  int64_t place = 0;
  for (auto radix = radices.rbegin(); radix != radices.rend(); u /= *radix++) {
    place = place * *radix + u % *radix;
  }
  return place;
}

class ChrestensonRadicesTest : public testing::TestWithParam<Shape> {
 protected:
  const Shape radices_ = GetParam();
  const int64_t length_ = plan::ElementCount(radices_);
  const Shape shape_ = {3, length_};
};

TEST_P(ChrestensonRadicesTest, ForwardMatchesTheDirectSum) {
  const HostArray z = RandomArray(DType::kComplex64, shape_);
  EXPECT_TRUE(IsClose(Compute(RadicesCall(radices_), {z}), z.spec,
                      DirectChrestenson(z.values(), radices_)));
}

TEST_P(ChrestensonRadicesTest, InverseMatchesTheDirectSum) {
  const HostArray w = RandomArray(DType::kComplex128, shape_);
  EXPECT_TRUE(IsClose(Compute(RadicesCall(radices_, "inverse: true"), {w}), w.spec,
                      Scaled(DirectChrestenson(w.values(), radices_, +1), 1.0L / length_)));
}

TEST_P(ChrestensonRadicesTest, PhaseInputMeansRootsOfUnity) {
  const int64_t modulus = radices_.front();
  const HostArray f =
      GenerateArray(DType::kInt32, shape_, [&](int64_t x) { return Wide(x * x / 7 % modulus); });
  WideVector z = f.values();
  for (Wide& value : z) value = RootOfUnity(static_cast<int64_t>(value.real()), modulus);
  EXPECT_TRUE(
      IsClose(Compute(RadicesCall(radices_, absl::StrCat("phase: true modulus: ", modulus)), {f}),
              {DType::kComplex128, shape_}, DirectChrestenson(z, radices_)));
}

INSTANTIATE_TEST_SUITE_P(Small, ChrestensonRadicesTest,
                         testing::Values(Shape{2}, Shape(10, 2), Shape(6, 3), Shape(4, 4),
                                         Shape(4, 5), Shape(3, 6), Shape(3, 7), Shape(2, 9),
                                         Shape(2, 11), Shape(2, 16), Shape(2, 31), Shape(2, 32),
                                         Shape(2, 33), Shape{241}, Shape{3, 5, 7},
                                         Shape{8, 2, 12, 3}, Shape{2, 3, 37}, Shape{37, 2, 3},
                                         Shape{2, 2, 41, 3, 34}));

class ChrestensonOrderTest : public ChrestensonRadicesTest {};

TEST_P(ChrestensonOrderTest, PaleyReversesTheDigitsOfTheSpectrum) {
  const HostArray z = RandomArray(DType::kComplex128, shape_);
  const WideVector natural = DirectChrestenson(z.values(), radices_);
  HostArray paley = z;
  for (int64_t i = 0; i < z.spec.size(); ++i) {
    paley.Set(i - i % length_ + PaleyPlace(i % length_, radices_), natural[i]);
  }
  EXPECT_TRUE(IsClose(Compute(RadicesCall(radices_, "order: PALEY"), {z}), z.spec, paley.values()));
  EXPECT_TRUE(IsClose(Compute(RadicesCall(radices_, "order: PALEY inverse: true"), {paley}), z.spec,
                      z.values()));
}

INSTANTIATE_TEST_SUITE_P(Orders, ChrestensonOrderTest,
                         testing::Values(Shape(4, 2), Shape(8, 3), Shape{2, 3, 5},
                                         Shape{7, 2, 37, 3, 4}));

class SequencyTest : public testing::TestWithParam<int> {};

TEST_P(SequencyTest, CoefficientKBelongsToTheFunctionWithKSignChanges) {
  const int64_t n = int64_t{1} << GetParam();
  const std::vector<int64_t> changes = {0, 1, 2, 5, n / 2 + 3, n - 1};
  const Shape shape = {std::ssize(changes), n};
  const HostArray spectra = GenerateArray(
      DType::kFloat64, shape, [&](int64_t i) { return Wide(i % n == changes[i / n] ? n : 0); });
  ASSERT_OK_AND_ASSIGN(
      const HostArray functions,
      Compute("chrestenson { radix: 2 order: SEQUENCY inverse: true }", {spectra}));
  for (int64_t row = 0; row < shape[0]; ++row) {
    int64_t count = 0;
    for (int64_t i = row * n + 1; i < (row + 1) * n; ++i) count += functions[i] != functions[i - 1];
    EXPECT_EQ(count, changes[row]);
  }
  EXPECT_TRUE(IsExactly(Compute("chrestenson { radix: 2 order: SEQUENCY }", {functions}),
                        functions.spec, spectra.values()));
}

INSTANTIATE_TEST_SUITE_P(Bits, SequencyTest, testing::Values(3, 13));

WideVector KroneckerProduct(const WideVector& a, const WideVector& b) {
  WideVector product(a.size() * b.size());
  for (size_t i = 0; i < product.size(); ++i) product[i] = a[i / b.size()] * b[i % b.size()];
  return product;
}

class LongChrestensonTest : public testing::TestWithParam<Shape> {};

// The spectrum of a product of two functions, of the high and of the low digits, is the product of
// their spectra.
TEST_P(LongChrestensonTest, MatchesTheProductOfTwoShortSpectra) {
  const Shape& radices = GetParam();
  const Shape high(radices.begin(), radices.begin() + std::ssize(radices) / 2);
  const Shape low(radices.begin() + std::ssize(high), radices.end());
  const DType dtype = radices.size() % 3 == 1 ? DType::kComplex128 : DType::kComplex64;
  const HostArray a = RandomArray(dtype, {plan::ElementCount(high), 1}, 1);
  const HostArray b = RandomArray(dtype, {plan::ElementCount(low)}, 2);
  const std::string call = ProgramText({StepText("z", FormulaText("a * b")),
                                        StepText("flat", "reshape { shape: -1 }", {"z"}),
                                        StepText("w", RadicesCall(radices), {"flat"})});
  EXPECT_TRUE(IsClose(
      Compute(call, {{"a", a}, {"b", b}}), {dtype, {plan::ElementCount(radices)}},
      KroneckerProduct(DirectChrestenson(a.values(), high), DirectChrestenson(b.values(), low))));
}

INSTANTIATE_TEST_SUITE_P(Long, LongChrestensonTest,
                         testing::Values(Shape(21, 2), Shape(13, 3), Shape(12, 3), Shape(10, 4),
                                         Shape(9, 5), Shape(8, 6), Shape(7, 7), Shape(6, 11),
                                         Shape(5, 13), Shape(4, 31), Shape(2, 241),
                                         Shape{2, 3, 5, 7, 11, 13, 4, 3, 3}));

TEST(ChrestensonTest, RadixThreeMultipliesAsComplexNumbers) {
  const long double root = std::sqrt(0.75L);
  EXPECT_TRUE(IsClose(Compute("chrestenson { radix: 3 }", {Vector(DType::kUint8, {0, 1, 0})}),
                      {DType::kComplex128, {3}}, {1, {-0.5, -root}, {-0.5, root}}));
}

TEST(ChrestensonTest, ALengthOfOneIsItsOwnSpectrum) {
  EXPECT_TRUE(IsExactly(Compute("chrestenson { radix: 5 }", {Vector(DType::kFloat32, {7})}),
                        {DType::kComplex64, {1}}, {7}));
}

TEST(ChrestensonTest, AnEmptyBatchGivesAnEmptyResult) {
  for (const char* options : {"", "phase: true", "order: PALEY"}) {
    EXPECT_TRUE(IsExactly(Compute(RadicesCall({3, 3}, options), {Counting(DType::kUint8, {0, 9})}),
                          {DType::kComplex128, {0, 9}}, {}));
  }
}

TEST(ChrestensonTest, TheModulusMayBeHuge) {
  const Wide z = RootOfUnity(1'234'567'890, 2'000'000'011);
  EXPECT_TRUE(
      IsClose(Compute("chrestenson { radix: 2 phase: true modulus: 2000000011 norm: FORWARD }",
                      {Vector(DType::kInt64, {0, 1'234'567'890})}),
              {DType::kComplex128, {2}}, {(1.0L + z) / 2.0L, (1.0L - z) / 2.0L}));
}

TEST(ChrestensonTest, ATruthValueOutOfRangeFailsTheCall) {
  for (const auto& [value, text] : std::vector<std::pair<long double, std::string>>{
           {3, "holds 3;"}, {-1, "holds -1;"}, {0.5, "holds 0.5;"}, {kWideNan, "nan;"}}) {
    EXPECT_THAT(
        Compute("chrestenson { radix: 3 phase: true }", {Vector(DType::kFloat64, {0, value, 2})}),
        FailsWith(absl::StatusCode::kInvalidArgument, text));
  }
  EXPECT_THAT(Compute("chrestenson { radix: 2 phase: true }", {Vector(DType::kUint8, {0, 2})}),
              FailsWith(absl::StatusCode::kInvalidArgument, "from 0 to 1"));
}

}  // namespace
}  // namespace phasor::test
