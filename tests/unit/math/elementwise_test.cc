#include "phasor/elementwise.h"

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "gtest/gtest.h"

namespace phasor::op {
namespace {

constexpr int64_t kLowest = std::numeric_limits<int64_t>::min();
constexpr int64_t kHighest = std::numeric_limits<int64_t>::max();
constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

TEST(ElementwiseTest, IntegerArithmeticWraps) {
  EXPECT_EQ(Add(kHighest, 1L), kLowest);
  EXPECT_EQ(Subtract(kLowest, 1L), kHighest);
  EXPECT_EQ(Multiply(kHighest, 2L), -2);
  EXPECT_EQ(Negate(kLowest), kLowest);
  EXPECT_EQ(Abs(kLowest), kLowest);
  EXPECT_EQ(FloorDivide(kLowest, -1L), kLowest);
  EXPECT_EQ(Modulo(kLowest, -1L), 0);
}

TEST(ElementwiseTest, QuotientsRoundDownAndRemaindersFollowTheDivisor) {
  for (int64_t a = -7; a <= 7; ++a) {
    for (const int64_t b : {-3, -1, 1, 2}) {
      const double quotient = std::floor(1.0 * a / b);
      EXPECT_EQ(FloorDivide(a, b), quotient);
      EXPECT_EQ(FloorDivide<double>(a, b), quotient);
      EXPECT_EQ(Modulo(a, b), a - quotient * b);
      EXPECT_EQ(Modulo<float>(a, b), a - quotient * b);
    }
  }
  EXPECT_EQ(FloorDivide(1.0, 0.1), 9);
  EXPECT_EQ(FloorDivide(-1.0, kInf), -1);
  EXPECT_TRUE(std::signbit(Modulo(4.0, -2.0)));
}

TEST(ElementwiseTest, DivisionByZeroDoesNotTrap) {
  EXPECT_EQ(FloorDivide(5L, 0L), 0);
  EXPECT_EQ(Modulo(5L, 0L), 0);
  EXPECT_EQ(FloorDivide(-5.0, 0.0), -kInf);
  EXPECT_TRUE(IsNan(Modulo(5.0, 0.0)));
}

TEST(ElementwiseTest, IntegerPowers) {
  EXPECT_EQ(Power(-3L, 5L), -243);
  EXPECT_EQ(Power(0L, 0L), 1);
  EXPECT_EQ(Power(2L, 64L), 0);
  EXPECT_EQ(Power(2L, -1L), 0);
  EXPECT_EQ(Power(-1L, -3L), -1);
  EXPECT_EQ(Power(-1L, kLowest), 1);
}

TEST(ElementwiseTest, Bits) {
  EXPECT_EQ(ShiftLeft(-1L, 63L), kLowest);
  EXPECT_EQ(ShiftLeft(1L, 64L), 0);
  EXPECT_EQ(ShiftLeft(1L, -1L), 0);
  EXPECT_EQ(ShiftRight(kHighest, 64L), 0);
  EXPECT_EQ(ShiftRight(-8L, -1L), -1);
  EXPECT_EQ(BitCount(-7L), 3);
  EXPECT_EQ(Not(5L), -6);
  EXPECT_FALSE(Not(true));
}

TEST(ElementwiseTest, ExtremesKeepNan) {
  EXPECT_TRUE(IsNan(Minimum(kNan, 1.0)) && IsNan(Minimum(1.0, kNan)));
  EXPECT_TRUE(IsNan(Maximum(kNan, 1.0)) && IsNan(Maximum(1.0, kNan)));
  EXPECT_EQ(Minimum(2L, -3L), -3);
  EXPECT_EQ(Maximum(2.0F, -3.0F), 2);
}

TEST(ElementwiseTest, EitherPartMakesAComplexNumberNanOrInfinite) {
  EXPECT_TRUE(IsNan(MakeComplex(1.0, kNan)));
  EXPECT_FALSE(IsFinite(MakeComplex(1.0, kInf)));
  EXPECT_TRUE(IsFinite(MakeComplex(1.0, 2.0)));
}

TEST(ElementwiseTest, CastsFromFloatsSaturate) {
  EXPECT_EQ(Cast<int64_t>(0x1p63), kHighest);
  EXPECT_EQ(Cast<int64_t>(-kInf), kLowest);
  EXPECT_EQ(Cast<int32_t>(3e9F), std::numeric_limits<int32_t>::max());
  EXPECT_EQ(Cast<int32_t>(-2.9), -2);
  EXPECT_EQ(Cast<int32_t>(kNan), 0);
  EXPECT_EQ(Cast<uint8_t>(256.0), 255);
  EXPECT_EQ(Cast<uint8_t>(-3.0F), 0);
}

TEST(ElementwiseTest, OtherCasts) {
  EXPECT_EQ(Cast<uint8_t>(257L), 1);
  EXPECT_TRUE(Cast<bool>(256L) && Cast<bool>(kNan) && Cast<bool>(Complex<float>(0, 1)));
  EXPECT_FALSE(Cast<bool>(Complex<double>(-0.0, 0)));
  EXPECT_EQ(Cast<int32_t>(Complex<double>(2.5, 7)), 2);
  EXPECT_EQ(Cast<Complex<float>>(true), 1);
  EXPECT_EQ(Cast<Complex<float>>(Complex<double>(0.1, 2)), Complex<float>(0.1F, 2));
}

TEST(ElementwiseTest, SortKeysOrderLikeTheirValues) {
  const std::vector<double> rising = {-kInf, -2, -1e-40, 0, 1e-40, 2, kInf, kNan};
  for (size_t i = 1; i < rising.size(); ++i) {
    EXPECT_LT(SortKey(rising[i - 1]), SortKey(rising[i]));
    EXPECT_LT(SortKey<float>(rising[i - 1]), SortKey<float>(rising[i]));
  }
  EXPECT_EQ(SortKey(-0.0), SortKey(0.0));
  EXPECT_EQ(SortKey(-kNan), SortKey(kNan));
  EXPECT_LE(SortKey<float>(kNan), std::numeric_limits<int32_t>::max());
}

}  // namespace
}  // namespace phasor::op
