#include "absl/strings/str_cat.h"
#include "support/status_matchers.h"
#include "unit/ops/lowering.h"

namespace phasor::ops {
namespace {

using plan::DType;

struct BadCall {
  std::string call;
  std::vector<InputSpec> inputs;
  std::string message;
};

void ExpectRefusals(const std::vector<BadCall>& calls,
                    absl::StatusCode code = absl::StatusCode::kInvalidArgument) {
  for (const auto& [call, inputs, message] : calls) {
    EXPECT_THAT(LowerWith(ParseCall(call), inputs), test::FailsWith(code, message)) << call;
  }
}

InputSpec Reals(plan::Shape shape, std::string name = "") {
  return {DType::kFloat32, std::move(shape), std::move(name)};
}

InputSpec Complexes(plan::Shape shape, std::string name = "") {
  return {DType::kComplex64, std::move(shape), std::move(name)};
}

std::string OneStep(const std::string& operation) {
  return "program { steps { name: 'y' inputs: 'x' " + operation + " } }";
}

TEST(LowerTest, RefusesInputsThatDoNotMatchTheOperation) {
  ExpectRefusals({
      {"", {}, "no operation"},
      {"fft {}", {}, "input \"input\" is missing"},
      {"fft {}", {Reals({4}), Reals({4})}, "too many inputs (2)"},
      {"fft {}", {Reals({4}, "a\nb")}, R"(no input is named "a\nb")"},
      {"real_pair_fft {}", {Reals({4}, "b"), Reals({4}, "b")}, "given twice"},
      {"fft {}", {Reals(plan::Shape(33, 1))}, "33 axes"},
      {"fft {}", {Reals({-4})}, "extent of -4"},
      {"evaluate { formula: '1' }", std::vector(257, Reals({})), "at most 256"},
      {"evaluate { formula: '1' }", {Reals({4})}, "has no name"},
      {"evaluate { formula: 'x' scalars { key: 'x' } }", {Reals({}, "x")}, "given twice"},
      {"evaluate { formula: 'x' scalars { key: 'x' } }", {}, "has no value"},
  });
}

TEST(LowerTest, RefusesBadFfts) {
  ExpectRefusals({
      {"fft {}", {Reals({})}, "scalar"},
      {"fft {}", {Reals({2, 0})}, "axis 1 has extent 0"},
      {"fft { axes: 2 }", {Reals({4, 4})}, "fft.axes: axis 2 is out of range"},
      {"fft { axes: [1, -1] }", {Reals({4, 4})}, "axis 1 is repeated"},
      {"fft { axes: 0 lengths: [2, 2] }", {Reals({4, 4})}, "one length for each axis"},
      {"fft { lengths: 0 }", {Reals({4})}, "fft.lengths[0] is 0"},
      {"fft { norm: 9 }", {Reals({4})}, "fft.norm is 9"},
      {"fft { dtype: INT32 }", {Reals({4})}, "fft.dtype is int32"},
      {"fft { real: true }", {Complexes({4})}, "needs a real input"},
      {"fft { real: true inverse: true }", {Complexes({1})}, "give fft.lengths"},
      {"real_pair_fft {}", {Reals({4}), Reals({5})}, "(4,) but b has (5,)"},
      {"real_pair_fft {}", {Reals({4}), Complexes({4})}, "b is complex64"},
      {"real_pair_fft { split: true norm: ORTHO }", {Complexes({4})}, "real_pair_fft.norm"},
  });
}

TEST(LowerTest, RefusesBadChrestensonSpectra) {
  ExpectRefusals({
      {"chrestenson {}", {Reals({4})}, "chrestenson.radix is 0"},
      {"chrestenson { radix: 3 }", {Reals({10})}, "pad to 27 or trim to 9"},
      {"chrestenson { radices: [3, 5] }", {Reals({16})}, "multiply to 15"},
      {"chrestenson { radices: [1, 4] }", {Reals({4})}, "radices holds 1"},
      {"chrestenson { radix: 2 radices: 2 }", {Reals({2})}, "only one"},
      {"chrestenson { radices: [2, 3] phase: true }", {Reals({6})}, "modulus is needed"},
      {"chrestenson { radix: 2 modulus: 4 }", {Reals({2})}, "set `phase`"},
      {"chrestenson { radix: 2 phase: true }", {Complexes({2})}, "complex64"},
      {"chrestenson { radix: 3 order: SEQUENCY }", {Reals({9})}, "needs radix 2"},
      {"chrestenson { radices: [2, 3] exact: true }", {Reals({6})}, "one radix"},
      {"chrestenson { radix: 2 exact: true inverse: true }", {Reals({4})}, "cannot scale"},
      {"chrestenson { radix: 2 exact: true phase: true modulus: 4 }", {Reals({4})}, "the radix, 2"},
      {"chrestenson { radix: 65537 exact: true }", {Reals({65537})}, "2 to 1024"},
  });
}

TEST(LowerTest, RefusesBadMatrices) {
  ExpectRefusals({
      {"matrix2 {}", {Reals({2, 2})}, "matrix2.operation is 0"},
      {"matrix2 { operation: TRACE }", {Reals({2, 3})}, "[..., 2, 2]"},
      {"matrix2 { operation: APPLY }", {Reals({2, 2}), Reals({3})}, "vectors [..., 2]"},
      {"matrix2 { operation: PRODUCT }", {Reals({2, 2})}, "\"b\" is missing"},
      {"matrix2 { operation: PRODUCT }", {Reals({3, 2, 2}), Reals({4, 2, 2})}, "do not broadcast"},
      {"matrix2 { operation: CHAIN }", {Reals({2, 2})}, "one matrix"},
      {"matrix2 { operation: CHAIN axis: -1 }", {Reals({3, 2, 2})}, "matrices themselves"},
  });
}

TEST(LowerTest, RefusesBadProgramsAndNamesTheStep) {
  const InputSpec x = Reals({2, 3}, "x");
  ExpectRefusals({
      {"program {}", {}, "program.steps has 0 entries"},
      {"program { outputs: 'w' }", {x}, "program.outputs: no value is named \"w\""},
      {"program { steps { name: 'x' inputs: 'x' fft {} } }", {x}, "\"x\" is taken"},
      {"program { steps { name: 'y' inputs: 'y' fft {} } }", {x}, "no value is named \"y\""},
      {OneStep(""), {x}, "no operation"},
      {OneStep("fft { axes: 5 }"), {x}, "program.steps[0] (\"y\"): fft.axes"},
      {OneStep("reshape { shape: [4, -1] }"), {x}, "reshape.shape is (4, -1)"},
      {OneStep("reshape { shape: [-1, -1] }"), {x}, "-1 twice"},
      {OneStep("transpose { axes: 0 }"), {x}, "list every axis"},
      {OneStep("slice { step: 0 }"), {x}, "slice.step is 0"},
      {OneStep("pad { before: -1 }"), {x}, "pad.before[0] is -1"},
      {OneStep("cast {}"), {x}, "cast.dtype is 0"},
      {OneStep("reduce {}"), {x}, "reduce.kind is 0"},
      {OneStep("reduce { kind: MAX }"), {Complexes({2}, "x")}, "no order"},
      {OneStep("reduce { kind: MAX }"), {Reals({0}, "x")}, "is empty"},
      {OneStep("top_k { k: 4 }"), {x}, "top_k.k is 4"},
      {OneStep("histogram { bins: 2 low: 1 high: 1 }"), {x}, "low below high"},
      {"program { steps { grid { shape: 4 sampling: nan } } }", {}, "grid.sampling is nan"},
  });
}

TEST(LowerTest, ASizeThatNothingCouldHoldExhaustsResources) {
  ExpectRefusals({{"fft { lengths: [4294967296, 4294967296] }", {Reals({2, 2})}, "too large"},
                  {"fft {}", {Reals({0, 1LL << 40, 1LL << 40})}, "too large"},
                  {"evaluate { formula: 'a*b' }",
                   {Reals({1 << 30, 1}, "a"), Reals({1 << 30}, "b")},
                   "too large"},
                  {OneStep("histogram { bins: 9223372036854775807 high: 1 }"),
                   {Reals({2}, "x")},
                   "too large"}},
                 absl::StatusCode::kResourceExhausted);
}

TEST(LowerTest, AProgramIsLimitedInStepsAndInWhatTheyLowerTo) {
  const v1::Call call = ParseCall(
      "program { steps { evaluate { formula: '1 + 2' } } steps { evaluate { formula: '3' } } }");
  EXPECT_THAT(LowerWith(call, {}, {.program_steps = 1}),
              test::FailsWith(absl::StatusCode::kInvalidArgument, "has 2 entries"));
  EXPECT_THAT(LowerWith(call, {}, {.program_nodes = 3}),
              test::FailsWith(absl::StatusCode::kResourceExhausted, "program.steps[1]"));
}

TEST(LowerTest, APlainFftIsOneTransformAndNothingElse) {
  ASSERT_OK_AND_ASSIGN(const plan::Graph graph,
                       LowerWith(ParseCall("fft {}"), {Complexes({8, 64})}));
  ASSERT_EQ(graph.nodes().size(), 2);
  EXPECT_TRUE(graph.nodes().back().Is<plan::node::Dft>());
}

TEST(LowerTest, ProgramsThatDifferOnlyInNumbersAndNamesShareAKey) {
  const auto key = [](const std::string& name, double number) {
    const std::string text =
        absl::StrCat("program { steps { name: '", name, "' grid { shape: 9 sampling: ", number,
                     " } }", "steps { name: 'y' evaluate { formula: 'k * ", name,
                     "' scalars { key: 'k' value { real: ", number,
                     " } } } } steps { inputs: 'y' histogram { bins: 3 high: ", number, " } } }");
    return LowerWith(ParseCall(text), {}).value().Key();
  };
  EXPECT_EQ(key("a", 0.5), key("b", 7));
}

// A GPU's compiler may fuse a product into a sum, which changes nothing only if it adds zero.
TEST(LowerTest, AHistogramAddsNothingButZeroToAProduct) {
  ASSERT_OK_AND_ASSIGN(
      const plan::Graph graph,
      LowerWith(ParseCall(OneStep("histogram { bins: 10 low: -1 high: 1 }")), {Reals({4}, "x")}));
  const auto applies = [&](int id, plan::Op op) {
    const auto* apply = graph.nodes()[id].As<plan::node::Apply>();
    return apply != nullptr && apply->op == op;
  };
  const auto is_product = [&](int id) { return applies(id, plan::Op::kMultiply); };
  const auto is_zero = [&](int id) {
    const auto& terms = graph.nodes()[id].operands;
    return applies(id, plan::Op::kSubtract) && terms[0] == terms[1];
  };
  for (int id = 0; id < std::ssize(graph.nodes()); ++id) {
    if (!applies(id, plan::Op::kAdd) && !applies(id, plan::Op::kSubtract)) continue;
    const auto& terms = graph.nodes()[id].operands;
    EXPECT_TRUE(std::ranges::none_of(terms, is_product) || std::ranges::any_of(terms, is_zero));
  }
}

TEST(LowerTest, TheLastStepsOutputsAreNamedAfterIt) {
  ASSERT_OK_AND_ASSIGN(const plan::Graph one,
                       LowerWith(ParseCall(OneStep("fft {}")), {Reals({4}, "x")}));
  EXPECT_EQ(one.outputs().at(0).name, "y");
  ASSERT_OK_AND_ASSIGN(const plan::Graph two,
                       LowerWith(ParseCall(OneStep("top_k { k: 1 }")), {Reals({4}, "x")}));
  EXPECT_EQ(two.outputs().at(0).name, "y.values");
  EXPECT_EQ(two.outputs().at(1).name, "y.indices");
}

}  // namespace
}  // namespace phasor::ops
