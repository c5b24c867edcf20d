#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>

#include "cpu/moves.h"
#include "cpu/op_loops.h"
#include "gmock/gmock.h"
#include "phasor/elementwise.h"
#include "unit/cpu/step_runner.h"

namespace phasor::cpu {
namespace {

using plan::Op;

template <typename Result, typename T>
std::vector<Result> Looped(Op op, const std::vector<T>& a, const std::vector<T>& b = {}) {
  const plan::DType real =
      sizeof(std::abs(T())) == 4 ? plan::DType::kFloat32 : plan::DType::kFloat64;
  const plan::DType dtype = std::is_arithmetic_v<T> ? real : ComplexOf(real);
  std::vector<Result> result(a.size());
  const std::array operands = {reinterpret_cast<const std::byte*>(a.data()),
                               reinterpret_cast<const std::byte*>(b.data())};
  FindOpLoop(op, dtype, dtype)(operands.data(), reinterpret_cast<std::byte*>(result.data()),
                               a.size());
  return result;
}

// Zeros, infinities and NaNs must match exactly, and other numbers within 4 ulp.
template <typename T>
bool Agrees(T actual, long double exact) {
  const T rounded = static_cast<T>(exact);
  if (std::isnan(rounded)) return std::isnan(actual);
  if (rounded == 0 || std::isinf(rounded)) {
    return actual == rounded && std::signbit(actual) == std::signbit(rounded);
  }
  return std::abs(actual - exact) <=
         4 * (std::abs(rounded) - std::nextafter(std::abs(rounded), T{0}));
}

template <typename T>
class LoopTest : public testing::Test {
 protected:
  using Limits = std::numeric_limits<T>;

  static std::vector<T> Specials() {
    return {0,
            -T{0},
            1,
            -1,
            2,
            -3,
            0.5,
            89,
            -720,
            1e30,
            1e-30,
            Limits::max(),
            Limits::denorm_min(),
            Limits::infinity(),
            -Limits::infinity(),
            Limits::quiet_NaN()};
  }
};

using Floats = testing::Types<float, double>;
TYPED_TEST_SUITE(LoopTest, Floats);

TYPED_TEST(LoopTest, RealFunctionsAgreeWithLongDouble) {
  using T = TypeParam;
  std::vector<T> x = RandomValues<T>(501, 3);
  for (const T special : this->Specials()) x.push_back(special);
  const std::vector<std::pair<Op, long double (*)(long double)>> functions = {
      {Op::kExp, expl},     {Op::kExpm1, expm1l}, {Op::kLog, logl},     {Op::kLog1p, log1pl},
      {Op::kLog10, log10l}, {Op::kSin, sinl},     {Op::kCos, cosl},     {Op::kTan, tanl},
      {Op::kSinh, sinhl},   {Op::kCosh, coshl},   {Op::kTanh, tanhl},   {Op::kAsin, asinl},
      {Op::kAcos, acosl},   {Op::kAtan, atanl},   {Op::kAsinh, asinhl}, {Op::kAcosh, acoshl},
      {Op::kAtanh, atanhl}};
  for (const auto& [op, exact] : functions) {
    const std::vector<T> y = Looped<T>(op, x);
    for (size_t i = 0; i < x.size(); ++i) {
      ASSERT_TRUE(Agrees(y[i], exact(x[i]))) << InfoOf(op).name << " " << x[i];
    }
  }
}

TYPED_TEST(LoopTest, FunctionsOfTwoNumbersAgreeAtEveryPairOfSpecialValues) {
  using T = TypeParam;
  for (const T x : this->Specials()) {
    for (const T y : this->Specials()) {
      SCOPED_TRACE(testing::Message() << x << ", " << y);
      const std::vector<std::complex<T>> z = {{x, y}};
      EXPECT_TRUE(Agrees(Looped<T, T>(Op::kPower, {x}, {y})[0], powl(x, y)));
      EXPECT_TRUE(Agrees(Looped<T, T>(Op::kAtan2, {x}, {y})[0], atan2l(x, y)));
      EXPECT_TRUE(Agrees(Looped<T>(Op::kAngle, z)[0], atan2l(y, x)));
      EXPECT_TRUE(Agrees(Looped<T>(Op::kAbs, z)[0], hypotl(x, y)));
      const std::complex<T> product = Looped<std::complex<T>>(Op::kMultiply, z, {{y, 2}})[0];
      const Complex<T> careful = Complex<T>(x, y) * Complex<T>(y, 2);
      EXPECT_TRUE(Agrees(product.real(), careful.real()) && Agrees(product.imag(), careful.imag()));
    }
  }
}

TYPED_TEST(LoopTest, WholeAnswersAreExact) {
  using T = TypeParam;
  EXPECT_THAT((Looped<T, T>(Op::kLog10, {1, 100, 1000, 1e7})), testing::ElementsAre(0, 2, 3, 7));
  EXPECT_THAT((Looped<T, T>(Op::kPower, {2, 3, 10}, {10, 2, 3})),
              testing::ElementsAre(1024, 9, 1000));
  using Z = std::complex<T>;
  EXPECT_THAT((Looped<Z, T>(Op::kUnitPhasor, {0, 0.25, -0.5, 1000.75})),
              testing::ElementsAre(Z(1, 0), Z(0, 1), Z(-1, 0), Z(0, -1)));
}

TYPED_TEST(LoopTest, Log10IsWholeAtEveryPowerOfTenEvenInPlace) {
  using T = TypeParam;
  using Limits = std::numeric_limits<T>;
  std::vector<T> values;
  std::vector<T> exponents;
  for (int exponent = Limits::min_exponent10; exponent <= Limits::max_exponent10; ++exponent) {
    values.push_back(static_cast<T>(std::pow(10.0L, exponent)));
    exponents.push_back(static_cast<T>(exponent));
  }
  const plan::DType dtype = sizeof(T) == 4 ? plan::DType::kFloat32 : plan::DType::kFloat64;
  auto* bytes = reinterpret_cast<std::byte*>(values.data());
  FindOpLoop(Op::kLog10, dtype, dtype)(&bytes, bytes, std::ssize(values));
  EXPECT_EQ(values, exponents);
}

TYPED_TEST(LoopTest, UnitPhasorsAreAccurateAllRound) {
  using T = TypeParam;
  const std::vector<T> turns = RandomValues<T>(2001, 2);
  const auto phasors = Looped<std::complex<T>>(Op::kUnitPhasor, turns);
  for (size_t i = 0; i < turns.size(); ++i) {
    const auto exact = std::polar(1.0L, 2 * std::numbers::pi_v<long double> * turns[i]);
    ASSERT_LT(std::abs(std::complex<long double>(phasors[i]) - exact),
              2 * TestFixture::Limits::epsilon());
  }
}

TYPED_TEST(LoopTest, AResultDoesNotDependOnItsPlaceInTheBlock) {
  using T = TypeParam;
  const std::vector<T> x = RandomValues<T>(100, 10);
  const std::vector<T> together = Looped<T>(Op::kExp, x);
  for (size_t i = 0; i < x.size(); ++i) EXPECT_EQ((Looped<T, T>(Op::kExp, {x[i]})[0]), together[i]);
}

TEST(TransposeTest, MovesEveryElementAndNothingElse) {
  constexpr int64_t kPitch = 21;
  for (const int64_t size : {1, 4, 8, 16}) {
    const auto from = RandomValues<int8_t>(kPitch * kPitch * size, 127);
    for (const int64_t rows : {1, 3, 8, 19}) {
      for (const int64_t columns : {1, 2, 7, 17}) {
        std::vector<int8_t> expected(from.size());
        for (int64_t i = 0; i < rows * columns; ++i) {
          std::memcpy(&expected[(i % columns * kPitch + i / columns) * size],
                      &from[(i / columns * kPitch + i % columns) * size], size);
        }
        std::vector<int8_t> to(from.size());
        Transpose(size, reinterpret_cast<const std::byte*>(from.data()), kPitch, rows, columns,
                  reinterpret_cast<std::byte*>(to.data()), kPitch);
        ASSERT_EQ(to, expected) << size << " " << rows << " " << columns;
      }
    }
  }
}

}  // namespace
}  // namespace phasor::cpu
