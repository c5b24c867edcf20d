#include "phasor/matrix2.h"

#include <array>
#include <cmath>

#include "gtest/gtest.h"

namespace phasor {
namespace {

using Element = Complex<float>;
using Matrix = Matrix2<Element>;

constexpr Matrix kA = {{1, 2}, {0, -1}, {3, 0}, {2, 1}};
constexpr Matrix kB = {{0, 1}, {2, 0}, {1, -1}, {-1, 3}};

std::array<Element, 4> Elements(const Matrix& m) { return {m.m00, m.m01, m.m10, m.m11}; }

TEST(Matrix2Test, MultipliesRowsByColumns) {
  EXPECT_EQ(Elements(kA * kB), Elements({{-3, 0}, {5, 5}, {3, 2}, {1, 5}}));
  const Vector2<Element> v = kA * Vector2<Element>{1, {0, 1}};
  EXPECT_EQ(v.v0, Element(2, 2));
  EXPECT_EQ(v.v1, Element(2, 2));
}

TEST(Matrix2Test, SandwichTakesTheAdjointOfItsLastFactor) {
  const Matrix identity = {1, 0, 0, 1};
  EXPECT_EQ(Elements(Sandwich(identity, identity, kA)), Elements({{1, -2}, 3, {0, 1}, {2, -1}}));
  EXPECT_EQ(Elements(Sandwich(kA, kB, identity)), Elements(kA * kB));
}

TEST(Matrix2Test, DeterminantAndTrace) {
  EXPECT_EQ(Determinant(kA), Element(0, 8));
  EXPECT_EQ(Trace(kA), Element(3, 3));
}

TEST(Matrix2Test, InvertsWhateverTheScaleOfTheRows) {
  for (const float scale : {0x1p-100F, 1.0F, 0x1p100F}) {
    const Matrix m = Matrix{scale, 0, 0, 4 * scale} * kA;
    const auto [inverse, singular] = Inverse(m);
    EXPECT_FALSE(singular);
    EXPECT_EQ(Elements(inverse * m), Elements({1, 0, 0, 1}));
  }
}

TEST(Matrix2Test, FlagsSingularMatrices) {
  const Element a(0.1F, 0.7F);
  const Element b(0.3F, -0.9F);
  for (const Matrix& m : {Matrix{}, Matrix{a, b, a, b}, Matrix{a, b, a * b, b * b},
                          Matrix{NAN, 0, 0, 1}, Matrix{1, INFINITY, 1, 1}}) {
    const auto [inverse, singular] = Inverse(m);
    EXPECT_TRUE(singular);
    EXPECT_TRUE(isnan(inverse.m00));
  }
}

}  // namespace
}  // namespace phasor
