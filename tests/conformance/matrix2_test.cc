#include <array>

#include "conformance/call_text.h"
#include "conformance/harness.h"

namespace phasor::test {
namespace {

// In row-major order.
using WideMatrix = std::array<Wide, 4>;

WideMatrix MatrixAt(const HostArray& array, int64_t i) {
  return {array[4 * i], array[4 * i + 1], array[4 * i + 2], array[4 * i + 3]};
}

WideMatrix Dagger(const WideMatrix& m) { return {conj(m[0]), conj(m[2]), conj(m[1]), conj(m[3])}; }

WideMatrix Times(const WideMatrix& a, const WideMatrix& b) {
  WideMatrix product = {};
  for (int i = 0; i < 8; ++i) product[i / 2] += a[i / 4 * 2 + i % 2] * b[i % 2 * 2 + i / 2 % 2];
  return product;
}

// Joins part(0), part(1) and so on.
template <typename Part>
WideVector Joined(int64_t count, Part part) {
  WideVector values;
  for (int64_t i = 0; i < count; ++i) {
    for (const Wide value : part(i)) values.push_back(value);
  }
  return values;
}

std::string MatrixCall(const std::string& text) { return "matrix2 { operation: " + text + " }"; }

class Matrix2Test : public testing::TestWithParam<DType> {
 protected:
  const DType dtype_ = GetParam();
  const HostArray a_ = RandomArray(dtype_, {5, 1, 2, 2}, 1);
  const HostArray b_ = RandomArray(dtype_, {7, 2, 2}, 2);
  const plan::ArraySpec both_ = {dtype_, {5, 7, 2, 2}};
};

TEST_P(Matrix2Test, ProductBroadcastsAndTakesAdjoints) {
  const auto plain = [&](int64_t i) { return Times(MatrixAt(a_, i / 7), MatrixAt(b_, i % 7)); };
  EXPECT_TRUE(IsClose(Compute(MatrixCall("PRODUCT"), {a_, b_}), both_, Joined(35, plain)));
  EXPECT_TRUE(IsClose(Compute(MatrixCall("PRODUCT adjoint_a: true adjoint_b: true"), {b_, a_}),
                      both_, Joined(35, [&](int64_t i) { return Dagger(plain(i)); })));
}

TEST_P(Matrix2Test, SandwichEndsWithTheAdjointOfCOrA) {
  const HostArray c = RandomArray(dtype_, {2, 2}, 3);
  const auto sandwich = [&](bool with_c) {
    return Joined(35, [&](int64_t i) {
      const WideMatrix j = MatrixAt(a_, i / 7);
      return Times(Times(j, MatrixAt(b_, i % 7)), Dagger(with_c ? MatrixAt(c, 0) : j));
    });
  };
  EXPECT_TRUE(IsClose(Compute(MatrixCall("SANDWICH"), {a_, b_, c}), both_, sandwich(true)));
  EXPECT_TRUE(IsClose(Compute(MatrixCall("SANDWICH"), {a_, b_}), both_, sandwich(false)));
}

TEST_P(Matrix2Test, ApplyMultipliesVectors) {
  const HostArray v = RandomArray(dtype_, {2}, 3);
  EXPECT_TRUE(
      IsClose(Compute(MatrixCall("APPLY"), {b_, v}), {dtype_, {7, 2}}, Joined(7, [&](int64_t i) {
                const WideMatrix product = Times(MatrixAt(b_, i), {v[0], 0, v[1], 0});
                return WideVector{product[0], product[2]};
              })));
}

TEST_P(Matrix2Test, DeterminantAndTraceDropTheMatrixAxes) {
  WideVector determinants;
  WideVector traces;
  for (int64_t i = 0; i < 7; ++i) {
    const WideMatrix m = MatrixAt(b_, i);
    determinants.push_back(m[0] * m[3] - m[1] * m[2]);
    traces.push_back(m[0] + m[3]);
  }
  EXPECT_TRUE(IsClose(Compute(MatrixCall("DETERMINANT"), {b_}), {dtype_, {7}}, determinants));
  EXPECT_TRUE(IsClose(Compute(MatrixCall("TRACE"), {b_}), {dtype_, {7}}, traces));
}

TEST_P(Matrix2Test, InverseIsAccurateAtEveryScale) {
  const long double huge = plan::IsSingle(dtype_) ? 1e36L : 1e300L;
  // Each scales the four elements of a well-conditioned matrix.
  const std::vector<WideMatrix> scales = {{1, 1, 1, 1},
                                          {huge, huge, huge, huge},
                                          {1 / huge, 1 / huge, 1 / huge, 1 / huge},
                                          {huge, 0, 0, 1 / huge},
                                          {huge, 1 / huge, huge, 1 / huge},
                                          {huge, huge, 1, 1},
                                          {0, 1 / huge, 1, 0}};
  const WideMatrix base = {Wide(3, 1), Wide(1, -0.5), Wide(-1, 0.25), Wide(2, 1)};
  const HostArray a = GenerateArray(dtype_, {std::ssize(scales), 2, 2},
                                    [&](int64_t i) { return base[i % 4] * scales[i / 4][i % 4]; });
  ASSERT_OK_AND_ASSIGN(const HostArray inverse, Compute(MatrixCall("INVERSE"), {a}));
  for (int64_t i = 0; i < a.spec.size(); ++i) {
    const WideMatrix m = MatrixAt(a, i / 4);
    const Wide expected = WideMatrix{m[3], -m[1], -m[2], m[0]}[i % 4] / (m[0] * m[3] - m[1] * m[2]);
    EXPECT_LE(RelativeError({inverse[i]}, {expected}), ToleranceFor(dtype_)) << "element " << i;
  }
}

TEST_P(Matrix2Test, ASingularMatrixIsFlaggedAndSpoilsOnlyItself) {
  const Wide p(0.1, 0.7);
  const Wide q(0.3, -0.9);
  const std::vector<WideMatrix> matrices = {{1, 2, 2, 4},        {0, 0, 0, 0},
                                            {p, p, q, q},        {p, q, p, q},
                                            {kWideNan, 0, 0, 1}, {kWideInfinity, 0, 0, 1},
                                            {2, 0, 0, 4}};
  const HostArray a =
      MakeArray(dtype_, {7, 2, 2}, Joined(7, [&](int64_t i) { return matrices[i]; }));
  ASSERT_OK_AND_ASSIGN(const NamedArrays out, RunCall(MatrixCall("INVERSE"), {a}));
  WideVector expected(24, kWideNan);
  expected.insert(expected.end(), {0.5, 0, 0, 0.25});
  EXPECT_TRUE(IsExactly(out.at(0).array, a.spec, expected));
  EXPECT_EQ(out.at(1).name, "singular");
  EXPECT_TRUE(IsExactly(out.at(1).array, {DType::kBool, {7}}, {1, 1, 1, 1, 1, 1, 0}));
}

INSTANTIATE_TEST_SUITE_P(Dtypes, Matrix2Test,
                         testing::Values(DType::kComplex64, DType::kComplex128, DType::kFloat64),
                         [](const auto& info) { return std::string(plan::NameOf(info.param)); });

class MatrixChainTest : public testing::TestWithParam<int64_t> {};

TEST_P(MatrixChainTest, MultipliesInOrderAlongTheAxis) {
  const int64_t n = GetParam();
  const bool leading = n % 2 == 0;
  const HostArray a =
      RandomArray(DType::kComplex128, leading ? Shape{n, 3, 2, 2} : Shape{3, n, 2, 2});
  const WideVector expected = Joined(3, [&](int64_t row) {
    WideMatrix product = {1, 0, 0, 1};
    for (int64_t k = 0; k < n; ++k) {
      product = Times(product, MatrixAt(a, leading ? 3 * k + row : n * row + k));
    }
    return product;
  });
  EXPECT_TRUE(IsClose(Compute(MatrixCall(leading ? "CHAIN axis: 0" : "CHAIN"), {a}),
                      {DType::kComplex128, {3, 2, 2}}, expected));
}

INSTANTIATE_TEST_SUITE_P(Lengths, MatrixChainTest, testing::Values(0, 1, 2, 7, 22, 101));

TEST(MixedMatrix2Test, ARealMatrixMeetsAComplexOneInTheWiderPrecision) {
  const HostArray a = MakeArray(DType::kInt32, {2, 2}, {0, 1, 2, 0});
  const HostArray b = MakeArray(DType::kComplex64, {2, 2}, {{1, 1}, 2, 3, {0, 4}});
  EXPECT_TRUE(IsExactly(Compute(MatrixCall("PRODUCT"), {a, b}), {DType::kComplex128, {2, 2}},
                        {3, {0, 4}, {2, 2}, 4}));
}

}  // namespace
}  // namespace phasor::test
