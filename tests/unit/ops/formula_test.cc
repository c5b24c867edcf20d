#include <random>

#include "absl/strings/str_cat.h"
#include "ops/formula_parser.h"
#include "support/status_matchers.h"
#include "unit/ops/lowering.h"

namespace phasor::ops {
namespace {

using test::FailsWith;
using test::IsOk;
constexpr absl::StatusCode kBadFormula = absl::StatusCode::kInvalidArgument;

std::string Postfix(std::string_view formula) {
  std::string text;
  const std::vector<Instruction> code = ParseFormula(formula).value();
  for (const Instruction& instruction : code) {
    text += (text.empty() ? "" : " ") + std::string(instruction.text);
  }
  return text;
}

absl::StatusOr<plan::Graph> LowerFormula(const std::string& formula) {
  v1::Call call;
  call.mutable_evaluate()->set_formula(formula);
  (*call.mutable_evaluate()->mutable_scalars())["k"].set_integer(-2);
  return LowerWith(call, {{plan::DType::kBool, {3}, "t"},
                          {plan::DType::kUint8, {}, "f"},
                          {plan::DType::kInt32, {2, 1}, "n"},
                          {plan::DType::kFloat32, {3}, "x"},
                          {plan::DType::kFloat64, {4}, "y"},
                          {plan::DType::kComplex64, {2, 3}, "z"}});
}

TEST(FormulaParserTest, OperatorsBindAsInPython) {
  EXPECT_EQ(Postfix("a - b - c"), "a b - c -");
  EXPECT_EQ(Postfix("-a ** -b ** c"), "a b c ** - ** -");
  EXPECT_EQ(Postfix("a < b | c ^ d & e << f + g * ~h"), "a b c d e f g h ~ * + << & ^ | <");
  EXPECT_EQ(Postfix("a // b % c / d"), "a b // c % d /");
}

TEST(FormulaParserTest, DotsNameModulesOutputsAndParts) {
  EXPECT_EQ(Postfix("np.where(top.indices.real, (a).conj(), numpy.pi,)"),
            "top.indices real a conj pi where");
}

TEST(FormulaParserTest, ReadsPythonsNumbers) {
  const auto number = [](std::string_view text) { return ParseFormula(text).value().at(0).number; };
  EXPECT_EQ(number("9_223_372_036_854_775_807"), Number(std::numeric_limits<int64_t>::max()));
  EXPECT_EQ(number("0x1e"), Number(int64_t{30}));
  EXPECT_EQ(number("0b101"), Number(int64_t{5}));
  EXPECT_EQ(number("2."), Number(2.0));
  EXPECT_EQ(number(".5E+1"), Number(5.0));
  EXPECT_EQ(number("1e-999"), Number(0.0));
  EXPECT_EQ(number("25e-2J"), Number(std::complex<double>(0, 0.25)));
}

TEST(FormulaTest, AMistakeIsReportedAtItsColumn) {
  for (const auto& [formula, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "column 1: expected a number"},
           {"x +", "column 4: expected a number"},
           {"exp(x", "column 6: expected an operator, \",\" or \")\""},
           {"x)", "column 2: expected an operator"},
           {"2x", "column 1: \"2x\" is not a number"},
           {"1e999", "column 1: \"1e999\" is not a number"},
           {"x + 9223372036854775808", "column 5:"},
           {"x $ 1", "column 3: expected an operator, but found \"$\""},
           {"0 < x < 1", "column 7: comparisons do not chain"},
           {"t and t", "column 3: use &, | and ~"},
           {"2 * i", "column 5: unknown name \"i\"; write 1j"},
           {"1 + erf(x)", "column 5: unknown function \"erf\""},
           {"where(t, x)", "column 1: where takes 3 arguments, not 2"},
           {"z < 1", "column 3: \"<\" takes real values"},
           {"x ^ 2", "write ** for a power"},
           {"x * y", "column 3: the operands have shapes (3,) and (4,)"},
           {"(x).T", "column 5: expected real, imag or conj()"},
           {"exp(1j*foo)", "\n  exp(1j*foo)\n         ^"}}) {
    EXPECT_THAT(LowerFormula(formula), FailsWith(kBadFormula, message)) << formula;
  }
}

TEST(FormulaTest, PlainIntegersNeverWrapRound) {
  for (const char* formula :
       {"6.02 * 10**23", "pow(2, 63)", "k**64", "x / (1 << 64)", "2**62 + 2**62", "-(k**63)",
        "-2**62 - 2**62 - 1", "10**10 * 10**10", "3**(2**62)", "10**(46 // 2)",
        "6.02 * 10**abs(23)", "square(10**10)", "abs2(10**10)", "abs(k**63)", "k**63 // -1"}) {
    EXPECT_THAT(LowerFormula(formula), FailsWith(kBadFormula, "overflows int64")) << formula;
  }
  for (const char* formula : {"6.02 * 10.0**23", "k**63", "-1 << 63", "2**62 - 1 + 2**62", "3**39",
                              "1**(2**62)", "0 << 99", "n**99"}) {
    EXPECT_THAT(LowerFormula(formula), IsOk()) << formula;
  }
}

TEST(FormulaTest, APowerThatIsKnownToBeNegativeIsAFloat) {
  for (const char* formula : {"n**-2", "n**k", "2**(k + 1)", "2**-(-k)", "2**(1 - 2)"}) {
    EXPECT_EQ(LowerFormula(formula).value().OutputSpec(0).dtype, plan::DType::kFloat64) << formula;
  }
  EXPECT_EQ(LowerFormula("2**-k").value().OutputSpec(0).dtype, plan::DType::kInt64);
}

TEST(FormulaTest, AnIntegerStaysKnownThroughEveryFunction) {
  const std::vector<std::pair<std::string, int>> cases = {
      {"7 // k", -4},        {"7 // -1", -7},       {"7 // 0", 0},
      {"7 % k", -1},         {"7 % 0", 0},          {"k & 7", 6},
      {"k | 3", -1},         {"k ^ 3", -3},         {"~k", 1},
      {"1 << k", 0},         {"-9 >> 1", -5},       {"abs(k)", 2},
      {"square(k)", 4},      {"abs2(k)", 4},        {"bitwise_count(7)", 3},
      {"minimum(k, 1)", -2}, {"maximum(k, 1)", 1},  {"clip(k, 3, 5)", 3},
      {"sign(k)", -1},       {"where(k, 3, 5)", 3}, {"real(k)", -2},
      {"conj(k)", -2},       {"imag(k)", 0}};
  for (const auto& [formula, value] : cases) {
    // The power is a float only if its exponent is known to be negative.
    const auto dtype_less = [&, &formula = formula](int n) {
      return LowerFormula(absl::StrCat("2**((", formula, ") - ", n, ")"))->OutputSpec(0).dtype;
    };
    EXPECT_EQ(dtype_less(value), plan::DType::kInt64) << formula;
    EXPECT_EQ(dtype_less(value + 1), plan::DType::kFloat64) << formula;
  }
}

TEST(FormulaTest, LengthAndDepthAreLimited) {
  const auto nested = [](int depth) {
    return std::string(depth, '(') + "x" + std::string(depth, ')');
  };
  EXPECT_THAT(LowerFormula(nested(kMaxFormulaDepth)), IsOk());
  EXPECT_THAT(LowerFormula(nested(kMaxFormulaDepth + 1)), FailsWith(kBadFormula, "64 deep"));
  EXPECT_THAT(LowerFormula(std::string(4000, '-')), FailsWith(kBadFormula, "64 deep"));
  EXPECT_THAT(LowerFormula("x" + std::string(kMaxFormulaLength, ' ')),
              FailsWith(kBadFormula, "at most 4096"));
}

std::string RandomFormula(std::mt19937& random, int depth) {  // NOLINT(misc-no-recursion)
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  const auto inner = [&] { return RandomFormula(random, depth - 1); };  // NOLINT(misc-no-recursion)
  switch (depth == 0 ? 0 : random() % 6) {
    case 0:
      return pick({"t", "f", "n", "x", "z", "k", "2", "0", "-1", "0.5", "1j", "True", "nan"});
    case 1:
      return absl::StrCat(
          pick({"-", "+", "~", "abs", "abs2", "square", "real", "imag", "conj", "angle", "sign",
                "floor", "isinf", "isnan", "exp", "bitwise_count"}),
          "(", inner(), ")");
    case 2:
      return absl::StrCat(pick({"complex", "rect", "minimum", "hypot"}), "(", inner(), ",", inner(),
                          ")");
    case 3:
      return absl::StrCat(pick({"where", "clip"}), "(", inner(), ",", inner(), ",", inner(), ")");
    default:
      return absl::StrCat("(", inner(),
                          pick({"+", "-", "*", "/", "//", "%", "**", "==", ">", "&", "<<"}),
                          inner(), ")");
  }
}

TEST(FormulaTest, RandomAndDamagedFormulasAreRefusedOrWellTyped) {
  std::mt19937 random(1);
  int accepted = 0;
  for (int i = 0; i < 10000; ++i) {
    std::string formula = RandomFormula(random, 1 + i % 3);
    while (random() % 3 == 0) {
      formula.replace(random() % formula.size(), random() % 3, 1,
                      static_cast<char>(random() % 160));
    }
    const absl::StatusOr<plan::Graph> graph = LowerFormula(formula);
    ASSERT_TRUE(IsRefusedOrSound(graph)) << formula;
    accepted += graph.ok() ? 1 : 0;
  }
  EXPECT_GT(accepted, 3000);
}

}  // namespace
}  // namespace phasor::ops
