#include <cmath>
#include <numbers>

#include "conformance/call_text.h"
#include "conformance/harness.h"

namespace phasor::test {
namespace {

struct ComplexFormula {
  std::string text;
  Wide (*expected)(Wide a, Wide b);
  bool real = false;
};

void PrintTo(const ComplexFormula& formula, std::ostream* out) { *out << formula.text; }

class ComplexFormulaTest : public testing::TestWithParam<ComplexFormula> {};

TEST_P(ComplexFormulaTest, MatchesLongDoubleWithBroadcasting) {
  for (const DType dtype : {DType::kComplex64, DType::kComplex128}) {
    const HostArray a = RandomArray(dtype, {37, 1}, 1);
    const HostArray b = RandomArray(dtype, {53}, 2);
    WideVector expected;
    for (int i = 0; i < 37 * 53; ++i) expected.push_back(GetParam().expected(a[i / 53], b[i % 53]));
    EXPECT_TRUE(IsClose(Compute(FormulaText(GetParam().text), {{"a", a}, {"b", b}}),
                        {GetParam().real ? plan::RealOf(dtype) : dtype, {37, 53}}, expected));
  }
}

constexpr Wide kWideI(0, 1);
constexpr long double kWidePi = std::numbers::pi_v<long double>;

INSTANTIATE_TEST_SUITE_P(
    Formulas, ComplexFormulaTest,
    testing::ValuesIn(std::vector<ComplexFormula>{
        {"exp(a)*conj(b)/(a*a+2)+sin(b)",
         [](Wide a, Wide b) { return exp(a) * conj(b) / (a * a + 2.0L) + sin(b); }},
        {"where(abs(a) < 1, b**2, b.conj())",
         [](Wide a, Wide b) { return abs(a) < 1 ? b * b : conj(b); }},
        {"np.exp(2j*np.pi*a.real) / (2 + b.imag)",
         [](Wide a, Wide b) { return exp(2 * kWidePi * kWideI * a.real()) / (2 + b.imag()); }},
        {"a**7 - b**-1 + (b + 2)**-3 + a**0.5",
         [](Wide a, Wide b) { return pow(a, 7) - 1.0L / b + pow(b + 2.0L, -3) + sqrt(a); }},
        {"(a + 2)**b + 2**a", [](Wide a, Wide b) { return pow(a + 2.0L, b) + pow(2.0L, a); }},
        {"expm1(a) + log1p(b) + log10(a) + log(b)",
         [](Wide a, Wide b) { return exp(a) - 1.0L + log(1.0L + b) + log10(a) + log(b); }},
        {"arcsin(a) + arccos(b) * arctan(a)",
         [](Wide a, Wide b) { return asin(a) + acos(b) * atan(a); }},
        {"arcsinh(a) + arccosh(b) * arctanh(a)",
         [](Wide a, Wide b) { return asinh(a) + acosh(b) * atanh(a); }},
        {"cos(a) * tan(b) + sinh(a) * cosh(b) - tanh(a)",
         [](Wide a, Wide b) { return cos(a) * tan(b) + sinh(a) * cosh(b) - tanh(a); }},
        {"abs(a + b)**2 + abs2(a) + angle(b)",
         [](Wide a, Wide b) { return Wide(norm(a + b) + norm(a) + arg(b)); }, true},
        {"hypot(a.real, b.real) + arctan2(a.imag, b.imag) + arcsin(a.real) + log(abs(b))",
         [](Wide a, Wide b) {
           return Wide(std::hypot(a.real(), b.real()) + std::atan2(a.imag(), b.imag()) +
                       std::asin(a.real()) + std::log(abs(b)));
         },
         true},
    }));

struct ExactFormula {
  std::string text;
  DType dtype;
  WideVector expected;
};

void PrintTo(const ExactFormula& formula, std::ostream* out) { *out << formula.text; }

class ExactFormulaTest : public testing::TestWithParam<ExactFormula> {};

TEST_P(ExactFormulaTest, GivesNumPysValuesAndTheDocumentedDtype) {
  const NamedArrays inputs = {{"t", Vector(DType::kBool, {1, 0, 1})},
                              {"f", Vector(DType::kUint8, {0, 1, 200})},
                              {"n", Vector(DType::kInt32, {-7, 2, 7})},
                              {"x", Vector(DType::kFloat32, {-1.5, 0.5, 4})},
                              {"s", Vector(DType::kFloat64, {kWideNan, -kWideInfinity, 0})}};
  const WideVector& expected = GetParam().expected;
  EXPECT_TRUE(IsExactly(Compute(FormulaText(GetParam().text), inputs),
                        {GetParam().dtype, expected.size() == 1 ? Shape() : Shape{3}}, expected));
}

INSTANTIATE_TEST_SUITE_P(
    Formulas, ExactFormulaTest,
    testing::ValuesIn(std::vector<ExactFormula>{
        {"1 - 2*f", DType::kInt64, {1, -1, -399}},
        {"n / 2", DType::kFloat64, {-3.5, 1, 3.5}},
        {"n // 2 * 100 + n % -3", DType::kInt64, {-401, 99, 298}},
        {"x // 1 + x % 2", DType::kFloat32, {-1.5, 0.5, 4}},
        {"n ** 3 + 2 ** t + n ** 0", DType::kInt64, {-340, 10, 346}},
        {"(f + t) ** -1 * (f + t)", DType::kFloat64, {1, 1, 1}},
        {"(f << 2 | 1) ^ (n >> 1 & 0xF)", DType::kInt64, {13, 4, 802}},
        {"~t | (n > 2) & True", DType::kBool, {0, 1, 1}},
        {"(n >= 2) + (x <= 0.5) * 2 + (f != 1) * 4 + (x == 4) * 8", DType::kInt64, {6, 3, 13}},
        {"x * f + 0.5", DType::kFloat32, {0.5, 1, 800.5}},
        {"x * n", DType::kFloat64, {10.5, 1, 28}},
        {"x * 1j + sqrt(4)", DType::kComplex64, {{2, -1.5}, {2, 0.5}, {2, 4}}},
        {"where(n - 2, f, 0.5)", DType::kFloat64, {0, 0.5, 200}},
        {"where(t, 1, 2)", DType::kInt64, {1, 2, 1}},
        {"floor(x) * 100 + ceil(x) * 10 + rint(x)", DType::kFloat32, {-212, 10, 444}},
        {"clip(n, 0, 5) + sign(n) * abs(n) + square(t)", DType::kInt64, {-6, 4, 13}},
        {"minimum(x, 1) + maximum(x, 1) + imag(x)", DType::kFloat32, {-0.5, 1.5, 5}},
        {"isnan(s) + 2*isinf(s) + 4*isfinite(s)", DType::kInt64, {1, 2, 4}},
        {"sign(s)", DType::kFloat64, {kWideNan, -1, 0}},
        {"complex(s, 1) * 2", DType::kComplex128, {kWideNan, {-kWideInfinity, 2}, {0, 2}}},
        {"-2**2 + 2**3**2 - 10 - 2 * 3 % 4", DType::kInt64, {496}},
        {"x * 2**(-4 // 2) * 2**-abs(-1)", DType::kFloat32, {-0.1875, 0.0625, 0.5}},
        {"0j ** 0", DType::kComplex128, {1}},
        {"x", DType::kFloat32, {-1.5, 0.5, 4}},
    }));

TEST(EvaluateTest, NamedScalarsAreWeaklyTyped) {
  const std::string scalars =
      "scalars { key: 'c' value { complex { real: 1 imag: 2 } } }"
      "scalars { key: 'n' value { integer: -1 } } scalars { key: 'pi' value { real: 3 } }";
  EXPECT_TRUE(IsClose(Compute(FormulaText("c * x + 2 ** n + pi", scalars),
                              {{"x", Vector(DType::kFloat32, {1, 2})}}),
                      {DType::kComplex64, {2}}, {{4.5, 2}, {5.5, 4}}));
}

TEST(EvaluateTest, AWiderDtypeWidensTheComputation) {
  EXPECT_TRUE(IsClose(
      Compute(FormulaText("x / 3", "dtype: FLOAT64"), {{"x", Vector(DType::kFloat32, {1})}}),
      {DType::kFloat64, {1}}, {1 / 3.0L}));
}

TEST(EvaluateTest, ANarrowerDtypeKeepsALargePhase) {
  const HostArray r = Vector(DType::kFloat64, {1e6 + 0.01});
  EXPECT_TRUE(IsClose(Compute(FormulaText("exp(1j * r)", "dtype: COMPLEX64"), {{"r", r}}),
                      {DType::kComplex64, {1}}, {exp(kWideI * r[0])}));
}

TEST(EvaluateTest, AComplexProductRecoversInfinities) {
  const NamedArrays inputs = {{"a", Vector(DType::kComplex128, {{kWideInfinity, kWideInfinity}})},
                              {"b", Vector(DType::kComplex128, {1})}};
  EXPECT_TRUE(IsExactly(Compute(FormulaText("a * b"), inputs), {DType::kComplex128, {1}},
                        {{kWideInfinity, kWideInfinity}}));
}

TEST(EvaluateTest, ANegativePowerOfAnIntegerArrayFailsTheCall) {
  EXPECT_THAT(Compute(FormulaText("2 ** n"), {{"n", Vector(DType::kInt32, {1, -3})}}),
              FailsWith(absl::StatusCode::kInvalidArgument, "power -3"));
}

TEST(EvaluateTest, TheLongestFormulaRuns) {
  std::string formula = "x";
  for (int i = 1; i < 2048; ++i) formula += "+x";
  EXPECT_TRUE(IsExactly(Compute(FormulaText(formula), {{"x", Vector(DType::kFloat32, {1, 2})}}),
                        {DType::kFloat32, {2}}, {2048, 4096}));
}

}  // namespace
}  // namespace phasor::test
