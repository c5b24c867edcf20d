// Fusion and batching must not change what a program computes.

#include <cstdlib>
#include <random>

#include "absl/strings/str_format.h"
#include "conformance/call_text.h"
#include "conformance/harness.h"

namespace phasor::test {
namespace {

// Grows a program from random steps, keeping those that are valid and of a modest size. All are
// well conditioned, so that rounding stays within the tolerance.
class ProgramGrower {
 public:
  explicit ProgramGrower(uint64_t seed) : random_(seed) {
    const Shape shape = {Pick({1, 2, 3}), Pick({4, 6, 9, 16}), Pick({2, 5, 8, 12, 27})};
    inputs_ = {{"v0", RandomArray(DType::kComplex128, shape, seed)},
               {"v1", RandomArray(DType::kFloat64, {shape[1], 1}, seed + 1)},
               {"v2", RandomArray(DType::kFloat64, shape, seed + 2)},
               {"places", Vector(DType::kInt32, {1, -1, 0, 1})}};
  }

  Request Grow(int steps) {
    for (const int goal = count_ + steps; count_ < goal;) {
      const std::string step = RandomStep(absl::StrCat("v", count_));
      const absl::StatusOr<plan::Graph> graph = LowerCall({ProgramText({text_, step}), inputs_});
      if (!graph.ok() || graph->OutputSpec(0).size() < 2 || graph->OutputSpec(0).size() > 20000)
        continue;
      text_ += step;
      ++count_;
    }
    const std::string outputs = absl::StrFormat("outputs: ['v%d', '%s']", count_ - 1, AnyValue());
    return {ProgramText({text_, outputs}), inputs_};
  }

 private:
  int Below(int limit) { return static_cast<int>(random_() % limit); }
  int Pick(std::initializer_list<int> choices) {
    return choices.begin()[Below(static_cast<int>(choices.size()))];
  }
  std::string AnyValue() { return absl::StrCat("v", Below(count_)); }

  std::string RandomStep(const std::string& name) {
    const std::string x = Below(4) == 0 ? AnyValue() : absl::StrCat("v", count_ - 1);
    const std::string y = AnyValue();
    const int axis = Below(3) - 3;
    const int other = Below(3);
    const int flag = Below(2);
    const int small = Below(4);
    const std::vector<std::string> operations = {
        FormulaText(absl::StrFormat("%s * (%s + 0.5j)", x, y)),
        FormulaText(absl::StrFormat("conj(%s) + 2 * %s + 1", x, y)),
        FormulaText(absl::StrFormat("abs(%s)**2 + 1", x)),
        FormulaText(absl::StrFormat("%s / (1 + abs(%s))", x, y)),
        absl::StrFormat("fft { axes: %d inverse: %d shift: %d }", axis, flag, small % 2),
        absl::StrFormat("fft { axes: [%d, %d] inverse: %d norm: ORTHO }", axis, other, flag),
        absl::StrFormat("fft { axes: %d real: true inverse: %d lengths: %d }", axis, flag,
                        5 + small),
        absl::StrFormat("fft { axes: [%d, %d] real: true inverse: %d }", axis, other, flag),
        absl::StrFormat("chrestenson { radix: %d order: %d }", 2 + flag, small),
        absl::StrFormat("reshape { shape: [%d, -1, %d] }", 1 + small, 2 + other),
        absl::StrFormat("transpose { axes: [%d, %d, %d] }", axis, other, small),
        absl::StrFormat("slice { axis: %d start: %d step: %d }", axis, small - 2,
                        Pick({1, 2, -1, -3})),
        absl::StrFormat("pad { before: [%d, %d] after: [%d, 1] }", small, flag, other),
        absl::StrFormat("shift { axes: %d inverse: %d }", axis, flag),
        absl::StrFormat("reduce { kind: %d axes: %d keep_dims: true }", 1 + small, axis),
        "matrix2 { operation: CHAIN }",
    };
    const int choice = Below(static_cast<int>(operations.size()) + 1);
    if (choice < operations.size()) return StepText(name, operations[choice], {x});
    return StepText(name, absl::StrFormat("take { axis: %d }", axis), {x, "places"});
  }

  std::mt19937_64 random_;
  NamedArrays inputs_;
  std::string text_;
  int count_ = 3;
};

class RandomProgramTest : public testing::TestWithParam<int> {};

TEST_P(RandomProgramTest, AFusedBatchAgreesWithUnfusedCalls) {
  std::vector<Request> requests(2, ProgramGrower(GetParam()).Grow(3 + GetParam() % 6));
  SCOPED_TRACE(requests[0].call);
  for (int i = 0; i < 3; ++i) {
    HostArray& input = requests[1].inputs[i].array;
    input = RandomArray(input.spec.dtype, input.spec.shape, 1000 + i);
  }
  const auto fused = RunBatch(requests);
  for (size_t task = 0; task < requests.size(); ++task) {
    ASSERT_THAT(fused[task], IsOk());
    ASSERT_OK_AND_ASSIGN(const NamedArrays plain,
                         RunCall(requests[task].call, requests[task].inputs, {.fuse = false}));
    for (size_t i = 0; i < plain.size(); ++i) {
      EXPECT_TRUE(IsClose(fused[task]->at(i).array, plain[i].array.spec, plain[i].array.values()));
    }
  }
}

// PHASOR_RANDOM_PROGRAMS asks for a longer search.
int RandomProgramCount() {
  const char* const asked = std::getenv("PHASOR_RANDOM_PROGRAMS");  // NOLINT(concurrency-mt-unsafe)
  return asked == nullptr ? 32 : std::stoi(asked);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomProgramTest, testing::Range(0, RandomProgramCount()));

}  // namespace
}  // namespace phasor::test
