// The steps that rearrange arrays or make grids, against NumPy's answers.

#include "conformance/call_text.h"
#include "conformance/harness.h"

namespace phasor::test {
namespace {

// The input counts from 0.
struct Rearrangement {
  std::string operation;
  Shape from;
  Shape to;
  WideVector expected;
};

void PrintTo(const Rearrangement& step, std::ostream* out) { *out << step.operation; }

class RearrangeTest : public testing::TestWithParam<Rearrangement> {};

TEST_P(RearrangeTest, MovesEachElementToItsPlace) {
  const Rearrangement& step = GetParam();
  const DType dtype = step.expected.size() % 2 == 0 ? DType::kUint8 : DType::kComplex64;
  EXPECT_TRUE(IsExactly(ComputeStep(step.operation, Counting(dtype, step.from)), {dtype, step.to},
                        step.expected));
}

INSTANTIATE_TEST_SUITE_P(
    Steps, RearrangeTest,
    testing::ValuesIn(std::vector<Rearrangement>{
        {"reshape { shape: [-1, 2] }", {2, 3}, {3, 2}, {0, 1, 2, 3, 4, 5}},
        {"reshape {}", {1, 1}, {}, {0}},
        {"reshape { shape: [3, -1] }", {0, 2}, {3, 0}, {}},
        {"transpose {}", {2, 3}, {3, 2}, {0, 3, 1, 4, 2, 5}},
        {"transpose { axes: [1, -1, 0] }", {2, 2, 2}, {2, 2, 2}, {0, 4, 1, 5, 2, 6, 3, 7}},
        {"slice { axis: -1 start: 1 }", {2, 3}, {2, 2}, {1, 2, 4, 5}},
        {"slice { step: -1 }", {3}, {3}, {2, 1, 0}},
        {"slice { start: -2 stop: -100 step: -3 }", {9}, {3}, {7, 4, 1}},
        {"slice { start: -100 stop: 100 step: 4 }", {9}, {3}, {0, 4, 8}},
        {"slice { step: -9223372036854775808 }", {4}, {1}, {3}},
        {"slice { start: 3 stop: 1 }", {4}, {0}, {}},
        {"pad { before: [1, 0] after: [0, 1] }", {2, 2}, {3, 3}, {0, 0, 0, 0, 1, 0, 2, 3, 0}},
        {"pad { before: 2 }", {2, 1}, {2, 3}, {0, 0, 0, 0, 0, 1}},
        {"pad { before: 1 after: 1 }", {0}, {2}, {0, 0}},
        {"shift {}", {2, 3}, {2, 3}, {5, 3, 4, 2, 0, 1}},
        {"shift { axes: 0 inverse: true }", {5}, {5}, {2, 3, 4, 0, 1}},
    }));

TEST(TakeTest, PutsTheAxesOfTheIndicesInPlaceOfTheAxis) {
  const NamedArrays inputs = {{"x", Counting(DType::kFloat32, {2, 3, 2})},
                              {"i", MakeArray(DType::kInt32, {2, 1}, {-1, 0})}};
  EXPECT_TRUE(
      IsExactly(Compute(ProgramText({StepText("y", "take { axis: 1 }", {"x", "i"})}), inputs),
                {DType::kFloat32, {2, 2, 1, 2}}, {4, 5, 0, 1, 10, 11, 6, 7}));
}

TEST(TakeTest, AComputedIndexOutOfRangeFailsTheCall) {
  const std::string program =
      ProgramText({StepText("i", FormulaText("x - 4")), StepText("y", "take {}", {"x", "i"})});
  EXPECT_THAT(Compute(program, {{"x", Counting(DType::kInt32, {3})}}),
              FailsWith(absl::StatusCode::kInvalidArgument, "index -4 is out of range"));
}

TEST(CastTest, TruncatesFloatsAndDropsImaginaryParts) {
  const HostArray z = Vector(DType::kComplex128, {{-2.7, 1}, {0, 1}, 0});
  EXPECT_TRUE(IsExactly(ComputeStep("cast { dtype: INT32 }", z), {DType::kInt32, {3}}, {-2, 0, 0}));
  EXPECT_TRUE(IsExactly(ComputeStep("cast { dtype: BOOL }", z), {DType::kBool, {3}}, {1, 1, 0}));
}

absl::StatusOr<HostArray> ComputeGrid(const std::string& fields) {
  return Compute(ProgramText({StepText("g", "grid { " + fields + " }")}));
}

TEST(GridTest, CoordinatesAreShapedToBroadcast) {
  EXPECT_TRUE(IsExactly(ComputeGrid("shape: [3, 9] sampling: 0.5"), {DType::kFloat64, {3, 1}},
                        {0, 0.5, 1}));
  EXPECT_TRUE(IsExactly(ComputeGrid("kind: CENTERED_COORDINATES shape: [9, 4] axis: -1"),
                        {DType::kFloat64, {1, 4}}, {-2, -1, 0, 1}));
}

TEST(GridTest, FrequenciesTurnNegativeAtTheMidpoint) {
  EXPECT_TRUE(IsClose(ComputeGrid("kind: FREQUENCIES shape: 5 sampling: 0.2"),
                      {DType::kFloat64, {5}}, {0, 1, 2, -2, -1}));
  ASSERT_OK_AND_ASSIGN(const HostArray k, ComputeGrid("kind: FREQUENCIES shape: 300"));
  EXPECT_LE(RelativeError(Scaled({k[149], k[150], k[151]}, 300), {149, -150, -149}), 1e-14);
}

}  // namespace
}  // namespace phasor::test
