#include "phasor/complex.h"

#include <cmath>
#include <complex>
#include <limits>
#include <numbers>
#include <random>
#include <type_traits>
#include <vector>

#include "accuracy/functions.h"
#include "gtest/gtest.h"

#if __has_include(<cuComplex.h>)
#include <cuComplex.h>
#endif

namespace phasor {
namespace {

static_assert(std::is_trivial_v<Complex<float>> && std::is_standard_layout_v<Complex<float>>);
static_assert(sizeof(Complex<float>) == 8 && alignof(Complex<float>) == 8);
static_assert(sizeof(Complex<double>) == 16 && alignof(Complex<double>) == 16);
static_assert(std::is_convertible_v<Complex<float>, Complex<double>>);
static_assert(!std::is_convertible_v<Complex<double>, Complex<float>>);
static_assert(!std::is_convertible_v<std::complex<double>, Complex<float>>);
static_assert(2 * conj(Complex<float>(1, 2)) - 1 == Complex<float>(1, -4));

template <typename T>
class ComplexTest : public testing::Test {
 protected:
  using Limits = std::numeric_limits<T>;

  // Every pair of some special and some ordinary parts, of both signs.
  static std::vector<Complex<T>> SpecialGrid() {
    std::vector<T> parts;
    for (const T x : {T{0}, T{0.5}, T{1}, T{2}, Limits::infinity(), Limits::quiet_NaN()}) {
      parts.insert(parts.end(), {x, -x});
    }
    std::vector<Complex<T>> grid;
    for (const T x : parts) {
      for (const T y : parts) grid.emplace_back(x, y);
    }
    return grid;
  }

  // Whether a part is of the same kind as the C library's, and if `check_sign`, of the same sign.
  static bool Alike(T ours, T theirs, bool check_sign) {
    return std::fpclassify(ours) == std::fpclassify(theirs) &&
           (!check_sign || std::isnan(ours) || std::signbit(ours) == std::signbit(theirs));
  }
};

using Precisions = testing::Types<float, double>;
TYPED_TEST_SUITE(ComplexTest, Precisions);

TYPED_TEST(ComplexTest, TakesRealScalarsOnEitherSide) {
  using C = Complex<TypeParam>;
  C z;
  z = 0;
  EXPECT_TRUE(z == 0 && 0.0 == z && z != 1);
  z = {3, 4};
  EXPECT_EQ(z + 1, C(4, 4));
  EXPECT_EQ(1 - z, C(-2, -4));
  EXPECT_EQ(0.5 * z, C(1.5, 2));
  EXPECT_EQ(z / 2, C(1.5, 2));
  EXPECT_EQ(25 / z, C(3, -4));
  EXPECT_EQ((((z += 1) -= C(0, 2)) *= C(0, 1)) /= 2, C(-1, 2));
  EXPECT_EQ(C(INFINITY, 1) * 2, C(INFINITY, 2));
}

TYPED_TEST(ComplexTest, ConvertsToAndFromStdComplex) {
  const std::complex<TypeParam> theirs(1, -2);
  const Complex<TypeParam> ours = theirs;
  EXPECT_EQ(ours, Complex<TypeParam>(1, -2));
  std::complex<TypeParam> back(ours);
  EXPECT_EQ(back, theirs);
  back = ours * theirs;
  EXPECT_EQ(back, theirs * theirs);
}

#if __has_include(<cuComplex.h>)
TEST(ComplexInteropTest, ConvertsToAndFromCudaTypes) {
  static_assert(alignof(Complex<float>) == alignof(float2));
  static_assert(alignof(Complex<double>) == alignof(cuDoubleComplex));
  EXPECT_EQ(Complex<float>(cuConjf(Complex<float>(1, 2))), Complex<float>(1, -2));
  EXPECT_EQ(Complex<double>(cuConj(Complex<double>(1, 2))), Complex<double>(1, -2));
}
#endif

TEST(ComplexInteropTest, MixedPrecisionWidens) {
  EXPECT_EQ(Complex<float>(1, 2) + Complex<double>(1e-12), Complex<double>(1 + 1e-12, 2));
}

TYPED_TEST(ComplexTest, SpecialValuesAreThoseOfTheCLibrary) {
  using Std = std::complex<TypeParam>;
  for (const accuracy::FunctionInfo& info : accuracy::kFunctions) {
    if (info.function <= accuracy::Function::kDivide || info.name == "pow") continue;
    accuracy::Visit(info.function, [&](auto apply) {
      if constexpr (std::is_invocable_v<decltype(apply), Std, Std>) {
        for (const Complex<TypeParam> z : this->SpecialGrid()) {
          const Std ours = apply(z, z);
          const Std theirs = apply(Std(z), Std(z));
          const bool signs = isfinite(z);  // Annex G leaves many of the others open.
          EXPECT_TRUE(this->Alike(ours.real(), theirs.real(), signs) &&
                      this->Alike(ours.imag(), theirs.imag(), signs))
              << info.name << Std(z) << " gave " << ours << ", not " << theirs;
        }
      }
    });
  }
}

TYPED_TEST(ComplexTest, ProductsAndQuotientsRecoverInfinities) {
  using C = Complex<TypeParam>;
  using Std = std::complex<TypeParam>;
  const auto alike = [&](Std ours, Std theirs) {
    return this->Alike(ours.real(), theirs.real(), std::isinf(theirs.real())) &&
           this->Alike(ours.imag(), theirs.imag(), std::isinf(theirs.imag()));
  };
  const std::vector<C> grid = this->SpecialGrid();
  for (const C z : grid) {
    for (const C w : grid) {
      ASSERT_PRED2(alike, Std(z * w), Std(z) * Std(w)) << Std(z) << " * " << Std(w);
      ASSERT_PRED2(alike, Std(z / w), Std(z) / Std(w)) << Std(z) << " / " << Std(w);
    }
  }
  EXPECT_TRUE(std::isnan(PlainProduct(C(INFINITY, INFINITY), C(1)).real()));
}

TYPED_TEST(ComplexTest, DivisionIsExactWhereItCanBe) {
  using C = Complex<TypeParam>;
  using Limits = typename TestFixture::Limits;
  for (const C z : {C(0.1, 0.7), C(Limits::max(), Limits::max()), C(Limits::max(), Limits::min()),
                    C(Limits::denorm_min(), -Limits::denorm_min())}) {
    EXPECT_EQ(z / z, 1);
    EXPECT_EQ(z / C(1), z);
  }
}

TYPED_TEST(ComplexTest, LogKeepsItsRealPartNearTheUnitCircle) {
  std::mt19937 random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto z = polar<TypeParam>(1, std::uniform_real_distribution<TypeParam>(-3, 3)(random));
    const long double exact = std::log(std::complex<long double>(z.real(), z.imag())).real();
    ASSERT_LE(std::abs(log(z).real() - exact),
              2 * TestFixture::Limits::epsilon() * std::abs(exact));
  }
}

TYPED_TEST(ComplexTest, SmallIntegerPowersAreProducts) {
  using C = Complex<TypeParam>;
  EXPECT_EQ(pow(C(1, 1), 20), -1024);
  EXPECT_EQ(pow(C(0, 1), 99), C(0, -1));
  EXPECT_EQ(pow(C(0, 2), -3), C(0, 0.125));
  EXPECT_EQ(pow(C(0.1, 0.7), 3), C(0.1, 0.7) * (C(0.1, 0.7) * C(0.1, 0.7)));
  EXPECT_EQ(pow(2, C(10)), 1024);
}

TYPED_TEST(ComplexTest, PowersOfZeroAndToZero) {
  using C = Complex<TypeParam>;
  EXPECT_EQ(pow(C(0), C(0)), 1);
  EXPECT_EQ(pow(C(NAN, NAN), 0), 1);
  EXPECT_EQ(pow(C(0), 0.5), 0);
  EXPECT_EQ(pow(C(0), C(1, 1)), 0);
  EXPECT_TRUE(isinf(pow(C(0), -2)));
}

TYPED_TEST(ComplexTest, NegativePowerSurvivesAnOverflowingProduct) {
  const TypeParam x = 2 * std::sqrt(TestFixture::Limits::max());
  EXPECT_NEAR(pow(Complex<TypeParam>(x), -2).real() * x * x, 1, 1e-4);
}

TYPED_TEST(ComplexTest, UnitPhasorIsExactAtQuarterTurnsAndAccurateBetween) {
  using C = Complex<TypeParam>;
  for (int quarter = -8; quarter <= 8; ++quarter) {
    EXPECT_EQ(UnitPhasor<TypeParam>(1000 + quarter / 4.0), pow(C(0, 1), quarter));
  }
  for (int i = -500; i <= 500; ++i) {
    const TypeParam turns = i / TypeParam{333};
    const C z = UnitPhasor(turns);
    const auto exact = std::polar(1.0L, 2 * std::numbers::pi_v<long double> * turns);
    ASSERT_LE(std::abs(std::complex<long double>(z.real(), z.imag()) - exact),
              TestFixture::Limits::epsilon());
  }
  EXPECT_TRUE(isnan(UnitPhasor<TypeParam>(INFINITY)));
}

}  // namespace
}  // namespace phasor
