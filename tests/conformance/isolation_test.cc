// No row of an array, and no task of a batch, may affect another.

#include <functional>

#include "conformance/call_text.h"
#include "conformance/harness.h"

namespace phasor::test {
namespace {

struct RowwiseCall {
  std::string call;
  DType dtype;
  int64_t length;
};

void PrintTo(const RowwiseCall& c, std::ostream* out) { *out << c.call << " on " << c.length; }

class IsolationTest : public testing::TestWithParam<RowwiseCall> {
 protected:
  static HostArray Rows(int64_t count, uint64_t seed) {
    return RandomArray(GetParam().dtype, {count, GetParam().length}, seed);
  }
};

TEST_P(IsolationTest, ARowOfNansOrHugeValuesChangesNoOtherRow) {
  HostArray input = Rows(3, 1);
  ASSERT_OK_AND_ASSIGN(const HostArray clean, Compute(GetParam().call, {input}));
  const size_t row = clean.bytes.size() / 3;
  for (const long double poison : {kWideNan, 1e30L}) {
    for (int64_t i = 0; i < GetParam().length; ++i) input.Set(GetParam().length + i, poison);
    ASSERT_OK_AND_ASSIGN(const HostArray spoilt, Compute(GetParam().call, {input}));
    EXPECT_TRUE(spoilt.bytes.starts_with(clean.bytes.substr(0, row)));
    EXPECT_TRUE(spoilt.bytes.ends_with(clean.bytes.substr(2 * row)));
  }
}

TEST_P(IsolationTest, ATaskOfNansChangesNoOtherTask) {
  const std::string& call = GetParam().call;
  const HostArray nans = GenerateArray(GetParam().dtype, {1, GetParam().length},
                                       [](int64_t) { return Wide(kWideNan, kWideNan); });
  const std::vector<Request> requests = {
      {call, {Rows(1, 1)}}, {call, {nans}}, {call, {Rows(1, 2)}}};
  const auto results = RunBatch(requests);
  for (const int task : {0, 2}) {
    ASSERT_THAT(results[task], IsOk());
    ASSERT_OK_AND_ASSIGN(const HostArray alone, Compute(call, requests[task].inputs));
    EXPECT_TRUE(IsClose(results[task]->front().array, alone.spec, alone.values()));
  }
}

INSTANTIATE_TEST_SUITE_P(Transforms, IsolationTest,
                         testing::ValuesIn(std::vector<RowwiseCall>{
                             {"fft {}", DType::kComplex64, 1009},
                             {"fft {}", DType::kFloat32, 1009},
                             {"fft { real: true }", DType::kFloat32, 1009},
                             {"fft { real: true }", DType::kFloat64, 4099},
                             {"fft { real: true }", DType::kFloat32, 59049},
                             {"fft { real: true }", DType::kFloat32, 2018},
                             {"fft { real: true inverse: true lengths: 1009 }", DType::kComplex64,
                              505},
                             {"fft { real: true inverse: true }", DType::kComplex64, 513},
                             {"fft { shift: true norm: ORTHO }", DType::kComplex64, 64},
                             {"chrestenson { radix: 3 }", DType::kComplex64, 243},
                             {"chrestenson { radices: [37, 2, 3] }", DType::kComplex128, 222},
                         }));

TEST(BatchTest, EachTaskKeepsItsOwnScalars) {
  std::vector<Request> requests;
  for (int task = 0; task < 5; ++task) {
    const std::string scalars = absl::StrCat("scalars { key: 'k' value { real: ", task, " } }");
    requests.push_back(
        {FormulaText("k * x + 1", scalars), {{"x", Vector(DType::kFloat32, {1, 2, Wide(task)})}}});
  }
  const auto results = RunBatch(requests);
  for (int task = 0; task < 5; ++task) {
    ASSERT_THAT(results[task], IsOk());
    EXPECT_TRUE(IsExactly(results[task]->front().array, {DType::kFloat32, {3}},
                          {Wide(task + 1), Wide(2 * task + 1), Wide(task * task + 1)}));
  }
}

// Only every fourth task's bytes then start on a whole word.
TEST(BatchTest, LongArraysOfBytesMayHaveAnOddLength) {
  constexpr int64_t kLength = 100'003;
  const auto bytes = [](int64_t period) {
    return GenerateArray(DType::kUint8, {kLength}, [&](int64_t i) { return Wide(i % period); });
  };
  const auto check = [&](const std::string& formula, DType dtype, auto expected) {
    const Request request = {FormulaText(formula), {{"a", bytes(7)}, {"b", bytes(251)}}};
    const HostArray wanted =
        GenerateArray(dtype, {kLength}, [&](int64_t i) { return Wide(expected(i % 7, i % 251)); });
    for (const auto& result : RunBatch(std::vector(5, request))) {
      ASSERT_THAT(result, IsOk());
      EXPECT_TRUE(IsExactly(result->front().array, wanted.spec, wanted.values())) << formula;
    }
  };
  check("a < b", DType::kBool, std::less());
  check("a - b", DType::kInt64, std::minus());
  check("a + 0j + b", DType::kComplex128, std::plus());
}

TEST(BatchTest, ASumHasTheSameBitsAloneAndInABatch) {
  const Request sum = {ProgramText({StepText("sum", "reduce { kind: SUM }", {"x"})}),
                       {{"x", Vector(DType::kFloat64, {1e16, 1, -1e16, 1})}}};
  ASSERT_OK_AND_ASSIGN(const HostArray alone, Compute(sum.call, sum.inputs));
  const auto results = RunBatch(std::vector(64, sum));
  ASSERT_THAT(results.back(), IsOk());
  EXPECT_EQ(results.back()->front().array.bytes, alone.bytes);
}

TEST(BatchTest, ABadIndexFailsOnlyItsOwnTask) {
  const std::string call = ProgramText(
      {StepText("y", "take {}", {"x", "i"}), StepText("sum", "reduce { kind: SUM }", {"y"})});
  const auto request = [&](long double index) {
    return Request{
        call,
        {{"x", Vector(DType::kFloat64, {10, 20, 30})}, {"i", Vector(DType::kInt64, {0, index})}}};
  };
  const auto results = RunBatch({request(1), request(1e15), request(-1)});
  ASSERT_THAT(results[0], IsOk());
  ASSERT_THAT(results[2], IsOk());
  EXPECT_TRUE(IsExactly(results[0]->front().array, {DType::kFloat64}, {30}));
  EXPECT_THAT(results[1], FailsWith(absl::StatusCode::kInvalidArgument, "1000000000000000"));
  EXPECT_TRUE(IsExactly(results[2]->front().array, {DType::kFloat64}, {40}));
}

}  // namespace
}  // namespace phasor::test
