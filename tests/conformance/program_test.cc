#include <memory>

#include "conformance/call_text.h"
#include "conformance/harness.h"
#include "plan/fuse.h"

namespace phasor::test {
namespace {

TEST(ProgramTest, ReturnsTheNamedValuesInOrder) {
  const std::string program = ProgramText({
      StepText("top", "top_k { k: 2 }", {"x"}),
      StepText("sum", "named_inputs { key: 'v' value: 'top' }" + FormulaText("v + top.indices")),
      "outputs: ['sum', 'x', 'top.indices', 'sum']",
  });
  const HostArray x = Vector(DType::kInt64, {5, 70, 60});
  ASSERT_OK_AND_ASSIGN(const NamedArrays out, RunCall(program, {{"x", x}}));
  ASSERT_EQ(out.size(), 4);
  EXPECT_TRUE(IsExactly(out[0].array, {DType::kInt64, {2}}, {71, 62}));
  EXPECT_TRUE(out[1].array == x);
  EXPECT_EQ(out[2].name, "top.indices");
  EXPECT_TRUE(IsExactly(out[2].array, {DType::kInt64, {2}}, {1, 2}));
  EXPECT_TRUE(out[3].array == out[0].array);
}

TEST(ProgramTest, ABadValueIsReportedWithItsStep) {
  EXPECT_THAT(Compute(ProgramText({StepText("picked", "take {}", {"x", "x"})}),
                      {{"x", Vector(DType::kInt64, {0, 5})}}),
              FailsWith(absl::StatusCode::kInvalidArgument, "(\"picked\"): take: index 5"));
}

TEST(ProgramTest, AScanRunsInRoundsIfItIsAllThatIsReturned) {
  const std::string steps = StepText("twice", FormulaText("2 * w")) +
                            StepText("exit",
                                     "named_inputs { key: 'wave' value: 'twice' } multislice { "
                                     "sampling: 1 energy: 1e5 thickness: 1 }",
                                     {"v"});
  const NamedArrays inputs = {{"v", RandomArray(DType::kFloat64, {2, 16, 12})},
                              {"w", RandomArray(DType::kComplex128, {5, 16, 12})}};
  const ops::Limits limits = {.round_bytes = 7000};
  const std::string with_more = ProgramText({steps, "outputs: ['exit', 'v']"});
  EXPECT_FALSE(LowerCall({with_more, inputs}, limits).value().rounds());
  EXPECT_TRUE(LowerCall({ProgramText({steps}), inputs}, limits).value().rounds());

  ASSERT_OK_AND_ASSIGN(const HostArray whole, Compute(with_more, inputs));
  EXPECT_TRUE(IsClose(Compute(ProgramText({steps}), inputs, {.limits = limits}), whole.spec,
                      whole.values()));
}

class ConvolutionTest : public testing::TestWithParam<Shape> {};

// Convolving with a shifted impulse rolls the array.
TEST_P(ConvolutionTest, AProductBetweenTransformsConvolves) {
  const Shape& shape = GetParam();
  const int64_t rows = shape[1];
  const int64_t columns = shape[2];
  const std::string grid =
      absl::StrCat("grid { kind: FREQUENCIES shape: [", rows, ",", columns, "] ");
  const std::string program = ProgramText({
      StepText("k0", grid + "axis: 0 }"),
      StepText("k1", grid + "axis: 1 }"),
      StepText("h", FormulaText("exp(-2j * pi * (3 * k0 + 5 * k1))", "dtype: COMPLEX64")),
      StepText("spectrum", "fft { axes: [1, 2] }", {"x"}),
      StepText("filtered", FormulaText("spectrum * h")),
      StepText("y", "fft { axes: [1, 2] inverse: true }", {"filtered"}),
  });
  const HostArray x = RandomArray(DType::kComplex64, shape);
  WideVector expected(x.spec.size());
  for (int64_t i = 0; i < std::ssize(expected); ++i) {
    const int64_t row = i / columns;
    expected[(row - row % rows + (row + 3) % rows) * columns + (i + 5) % columns] = x[i];
  }
  EXPECT_TRUE(IsClose(Compute(program, {{"x", x}}), x.spec, expected));
}

INSTANTIATE_TEST_SUITE_P(Shapes, ConvolutionTest,
                         testing::Values(Shape{1, 8, 6}, Shape{2, 17, 64}, Shape{2, 234, 432},
                                         Shape{1, 512, 1024}, Shape{1, 4096, 10}, Shape{3, 7, 4096},
                                         Shape{3, 800, 70}, Shape{2, 2048, 96}));

TEST(ProgramTest, ACentredPowerSpectrumMatchesTheDirectSum) {
  const HostArray x = RandomArray(DType::kComplex64, {2, 64, 100});
  const WideVector spectrum = DirectDft(x.values(), x.spec.shape, {1, 2});
  WideVector expected(spectrum.size());
  for (int64_t i = 0; i < std::ssize(expected); ++i) {
    expected[i / 6400 * 6400 + (i / 100 + 32) % 64 * 100 + (i + 50) % 100] = norm(spectrum[i]);
  }
  const std::string program = ProgramText({StepText("f", "fft { axes: [1, 2] shift: true }", {"x"}),
                                           StepText("power", FormulaText("abs(f)**2"))});
  EXPECT_TRUE(IsClose(Compute(program, {{"x", x}}), {DType::kFloat32, x.spec.shape}, expected));
}

// Applies `operations` in turn, `steps` times in all. In each, "$" is the value before.
Request ChainRequest(const std::vector<std::string>& operations, int steps, const HostArray& x) {
  std::string text;
  for (int i = 0; i < steps; ++i) {
    std::string operation = operations[i % operations.size()];
    const std::string before = absl::StrCat("x", i);
    if (const size_t at = operation.find('$'); at != std::string::npos)
      operation.replace(at, 1, before);
    text += StepText(absl::StrCat("x", i + 1), operation, {before});
  }
  return {ProgramText({text}), {{"x0", x}}};
}

int64_t WorkspaceOf(const Request& request) {
  return plan::Fuse(LowerCall(request).value(), TestDevice().properties().rules).workspace_bytes;
}

TEST(ProgramTest, AThousandStepsNeedNoMoreMemoryThanTen) {
  const HostArray x = RandomArray(DType::kComplex64, {64, 64});
  for (const std::vector<std::string>& operations : std::vector<std::vector<std::string>>{
           {FormulaText("sin($) + 1")},
           {"fft {}", FormulaText("$ * 1j"), "transpose {}"},
           {"fft { axes: [0, 1] }", "shift {}", "chrestenson { radix: 4 }"}}) {
    EXPECT_LE(WorkspaceOf(ChainRequest(operations, 1000, x)),
              WorkspaceOf(ChainRequest(operations, 10, x)))
        << operations[0];
  }
}

TEST(ProgramTest, AThousandStepsGiveTheRightAnswer) {
  const HostArray x = Counting(DType::kInt64, {5, 5});
  const Request request = ChainRequest({FormulaText("$ + 1"), "transpose {}"}, 1000, x);
  WideVector expected = x.values();
  for (Wide& value : expected) value += 500;
  EXPECT_TRUE(IsExactly(Compute(request.call, request.inputs), x.spec, expected));
}

}  // namespace
}  // namespace phasor::test
