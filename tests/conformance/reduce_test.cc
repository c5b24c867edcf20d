#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <tuple>

#include "conformance/call_text.h"
#include "conformance/harness.h"

namespace phasor::test {
namespace {

struct ReduceLayout {
  Shape shape;
  plan::Axes axes;
  DType dtype = DType::kFloat32;
};

void PrintTo(const ReduceLayout& layout, std::ostream* out) {
  *out << plan::ToString(layout.shape) << " along " << ListText(layout.axes);
}

using RealLine = std::vector<double>;

// The values that go into each result, in C order.
std::vector<RealLine> LinesOf(const HostArray& input, const plan::Axes& axes, Shape& kept) {
  const Shape& shape = input.spec.shape;
  std::vector<int64_t> line_of = {0};  // For each element, in C order over the axes so far.
  for (int axis = 0; axis < shape.size(); ++axis) {
    const bool keep = std::ranges::count(axes, axis) == 0;
    if (keep) kept.push_back(shape[axis]);
    std::vector<int64_t> next(line_of.size() * shape[axis]);
    for (int64_t i = 0; i < std::ssize(next); ++i) {
      next[i] = keep ? line_of[i / shape[axis]] * shape[axis] + i % shape[axis]
                     : line_of[i / shape[axis]];
    }
    line_of = std::move(next);
  }
  std::vector<RealLine> lines(plan::ElementCount(kept));
  for (int64_t i = 0; i < std::ssize(line_of); ++i) {
    lines[line_of[i]].push_back(static_cast<double>(input[i].real()));
  }
  return lines;
}

class ReduceLayoutTest : public testing::TestWithParam<ReduceLayout> {};

TEST_P(ReduceLayoutTest, EveryKindMatchesALoop) {
  const auto& [shape, axes, dtype] = GetParam();
  const HostArray x = RandomArray(dtype, shape);
  Shape kept;
  std::array<WideVector, 6> expected;
  for (const RealLine& line : LinesOf(x, axes, kept)) {
    const long double sum = std::accumulate(line.begin(), line.end(), 0.0L);
    const auto greatest = std::max_element(line.begin(), line.end());
    expected[0].emplace_back(sum);
    expected[1].emplace_back(sum / line.size());
    expected[2].emplace_back(*std::min_element(line.begin(), line.end()));
    expected[3].emplace_back(*greatest);
    expected[4].emplace_back(greatest - line.begin());
    const size_t first = expected[5].size();
    expected[5].resize(first + 4);
    for (const double value : line) {
      if (value >= 0 && value <= 1) expected[5][first + std::min<int>(value * 4, 3)] += 1;
    }
  }

  std::string steps;
  for (const char* kind : {"SUM", "MEAN", "MIN", "MAX", "ARGMAX"}) {
    steps += StepText(kind, absl::StrCat("reduce { kind: ", kind, " axes: ", ListText(axes), " }"),
                      {"x"});
  }
  steps += StepText("counts", "histogram { bins: 4 high: 1 axes: " + ListText(axes) + " }", {"x"});
  ASSERT_OK_AND_ASSIGN(
      const NamedArrays out,
      RunCall(ProgramText({steps, "outputs: ['SUM', 'MEAN', 'MIN', 'MAX', 'ARGMAX', 'counts']"}),
              {{"x", x}}));
  const bool floats = plan::IsInexact(dtype);
  EXPECT_TRUE(IsClose(out[0].array, {floats ? dtype : DType::kInt64, kept}, expected[0]));
  EXPECT_TRUE(IsClose(out[1].array, {floats ? dtype : DType::kFloat64, kept}, expected[1]));
  EXPECT_TRUE(IsExactly(out[2].array, {dtype, kept}, expected[2]));
  EXPECT_TRUE(IsExactly(out[3].array, {dtype, kept}, expected[3]));
  EXPECT_TRUE(IsExactly(out[4].array, {DType::kInt64, kept}, expected[4]));
  kept.push_back(4);
  EXPECT_TRUE(IsExactly(out[5].array, {DType::kInt64, kept}, expected[5]));
}

INSTANTIATE_TEST_SUITE_P(Layouts, ReduceLayoutTest,
                         testing::ValuesIn(std::vector<ReduceLayout>{
                             {{}, {}},
                             {{4, 1}, {1}, DType::kInt32},
                             {{5, 7}, {0}, DType::kBool},
                             {{3, 4, 5}, {2, 0}, DType::kUint8},
                             {{6, 300, 7}, {1}, DType::kFloat64},
                             {{40, 31, 179}, {1}},
                             {{20001, 3}, {1}},
                             {{70, 1001}, {1}, DType::kInt64},
                             {{100003, 3}, {0}},
                             {{130, 2050}, {0}},
                             {{3, 100003}, {1}},
                             {{2049, 1031}, {0, 1}},
                         }));

TEST(ReduceTest, ColumnsOfAnArrayBeyondTheCachesAreEachSummed) {
  constexpr int64_t kRows = 2101;
  constexpr int64_t kColumns = 16'501;
  const auto place = [](int64_t i) { return Wide(i); };
  const HostArray expected = GenerateArray(DType::kInt64, {kColumns}, [&](int64_t column) {
    return place(column * kRows * (kRows - 1) / 2);
  });
  EXPECT_TRUE(
      IsExactly(Compute(ProgramText({StepText("p", FormulaText("row * column")),
                                     StepText("sum", "reduce { kind: SUM axes: 0 }", {"p"})}),
                        {{"row", GenerateArray(DType::kInt64, {kRows, 1}, place)},
                         {"column", GenerateArray(DType::kInt64, {kColumns}, place)}}),
                expected.spec, expected.values()));
}

TEST(ReduceTest, ALongSumIsAccurateAndTheSameEachTime) {
  const std::string program = ProgramText({
      StepText("i", "grid { shape: 5000000 }"),
      StepText("z", FormulaText("0.1 + 1j * i", "dtype: COMPLEX64")),
      StepText("sum", "reduce { kind: SUM keep_dims: true }", {"z"}),
  });
  ASSERT_OK_AND_ASSIGN(const HostArray sum, Compute(program));
  EXPECT_EQ(sum.spec, (plan::ArraySpec{DType::kComplex64, {1}}));
  EXPECT_LE(RelativeError({sum[0].real()}, {5e5}), 1e-7);
  EXPECT_LE(RelativeError({sum[0].imag()}, {2.5e6L * 4999999}), 1e-7);
  EXPECT_TRUE(IsExactly(Compute(program), sum.spec, sum.values()));
}

TEST(ReduceTest, AMeanDoesNotOverflowWithItsSum) {
  EXPECT_TRUE(IsClose(ComputeStep("reduce { kind: MEAN }", Vector(DType::kFloat32, {3e38, 3e38})),
                      {DType::kFloat32}, {3e38}));
}

TEST(ReduceTest, NanWinsEveryExtreme) {
  const HostArray x = Vector(DType::kFloat32, {1, kWideNan, 9, kWideNan});
  EXPECT_TRUE(IsExactly(ComputeStep("reduce { kind: MIN }", x), {DType::kFloat32}, {kWideNan}));
  EXPECT_TRUE(IsExactly(ComputeStep("reduce { kind: MAX }", x), {DType::kFloat32}, {kWideNan}));
  EXPECT_TRUE(IsExactly(ComputeStep("reduce { kind: ARGMAX }", x), {DType::kInt64}, {1}));
}

TEST(ReduceTest, NothingHasASumOfZeroAndNoMean) {
  const HostArray x = Counting(DType::kFloat32, {2, 0});
  EXPECT_TRUE(
      IsExactly(ComputeStep("reduce { kind: SUM axes: 1 }", x), {DType::kFloat32, {2}}, {0, 0}));
  EXPECT_TRUE(IsExactly(ComputeStep("reduce { kind: MEAN }", x), {DType::kFloat32}, {kWideNan}));
}

TEST(HistogramTest, TheLastBinHoldsTheUpperEdgeAndOthersAreIgnored) {
  const HostArray x =
      Vector(DType::kFloat64, {-1.5, -1, 0, 0.99, 1, 2, 2.01, kWideNan, kWideInfinity});
  EXPECT_TRUE(IsExactly(ComputeStep("histogram { bins: 3 low: -1 high: 2 }", x),
                        {DType::kInt64, {3}}, {1, 2, 2}));
}

// Counts each of numpy.linspace's edges, and the values of type T on either side of it.
template <typename T>
void ExpectEdgesToOpenTheirBins(DType dtype) {
  constexpr T kFar = std::numeric_limits<T>::infinity();
  for (const auto& [bins, low, high] : std::vector<std::tuple<int, double, double>>{
           {10, -1, 1}, {10, 0, 1}, {1, 0.1, 0.7}, {10, -0.3, 0.9}, {1000, 1000.1, 1000.7}}) {
    WideVector values;
    for (int i = 0; i <= bins; ++i) {
      const volatile double offset = i * ((high - low) / bins);  // Never fused with the sum.
      const auto edge = static_cast<T>(i == bins ? high : offset + low);
      values.insert(values.end(), {std::nextafter(edge, -kFar), edge, std::nextafter(edge, kFar)});
    }
    WideVector expected(bins, 3);
    expected.back() = 4;
    const std::string step =
        absl::StrCat("histogram { bins: ", bins, " low: ", low, " high: ", high, " }");
    EXPECT_TRUE(
        IsExactly(ComputeStep(step, Vector(dtype, values)), {DType::kInt64, {bins}}, expected))
        << step;
  }
}

TEST(HistogramTest, AValueOnAnEdgeBelongsToTheBinAbove) {
  ExpectEdgesToOpenTheirBins<double>(DType::kFloat64);
}

TEST(HistogramTest, Float32DataMeetsEdgesRoundedToFloat32) {
  ExpectEdgesToOpenTheirBins<float>(DType::kFloat32);
}

TEST(HistogramTest, ARangeBeyondFloat32CountsNoInfinity) {
  const HostArray x = Vector(DType::kFloat32, {-kWideInfinity, -3e38, 0, 3e38, kWideInfinity});
  EXPECT_TRUE(IsExactly(ComputeStep("histogram { bins: 2 low: -1e300 high: 1e300 }", x),
                        {DType::kInt64, {2}}, {1, 2}));
}

TEST(HistogramTest, BinsFinerThanFloat32KeepTheirExactEdges) {
  const HostArray x = Vector(DType::kFloat32, {16777216, 16777218, 16777220});
  EXPECT_TRUE(IsExactly(ComputeStep("histogram { bins: 8 low: 16777216 high: 16777220 }", x),
                        {DType::kInt64, {8}}, {1, 0, 0, 0, 1, 0, 0, 1}));
}

TEST(HistogramTest, ManyBinsEachGetTheirOwnValues) {
  EXPECT_TRUE(IsExactly(
      ComputeStep("histogram { bins: 70000 high: 210000 }", Counting(DType::kInt32, {210000})),
      {DType::kInt64, {70000}}, WideVector(70000, 3)));
}

class TopKTest : public testing::TestWithParam<std::pair<ReduceLayout, int64_t>> {};

TEST_P(TopKTest, MatchesAStableSort) {
  const auto& [layout, k] = GetParam();
  const int axis = layout.axes[0];
  const HostArray x = RandomArray(layout.dtype, layout.shape);
  Shape kept;
  const std::vector<RealLine> lines = LinesOf(x, layout.axes, kept);
  WideVector values(lines.size() * k);
  WideVector indices(values.size());
  for (size_t i = 0; i < lines.size(); ++i) {
    std::vector<int> order(lines[i].size());
    std::iota(order.begin(), order.end(), 0);
    const double* const line = lines[i].data();
    std::partial_sort(order.begin(), order.begin() + k, order.end(), [&](int a, int b) {
      return line[a] > line[b] || (line[a] == line[b] && a < b);
    });
    for (int64_t rank = 0; rank < k; ++rank) {
      const size_t place = axis == 0 ? rank * lines.size() + i : i * k + rank;
      indices[place] = order[rank];
      values[place] = line[order[rank]];
    }
  }
  const std::string step = absl::StrCat("top_k { k: ", k, " axis: ", axis, " }");
  ASSERT_OK_AND_ASSIGN(const NamedArrays out,
                       RunCall(ProgramText({StepText("top", step, {"x"})}), {{"x", x}}));
  kept.insert(kept.begin() + axis, k);
  EXPECT_TRUE(IsExactly(out.at(0).array, {layout.dtype, kept}, values));
  EXPECT_TRUE(IsExactly(out.at(1).array, {DType::kInt64, kept}, indices));
}

INSTANTIATE_TEST_SUITE_P(Layouts, TopKTest,
                         testing::ValuesIn(std::vector<std::pair<ReduceLayout, int64_t>>{
                             {{{9}, {0}, DType::kFloat64}, 9},
                             {{{1, 1}, {1}}, 1},
                             {{{50, 4}, {0}, DType::kUint8}, 12},
                             {{{300, 40}, {1}}, 3},
                             {{{2, 200001}, {1}}, 1000},
                             {{{7, 1501}, {1}, DType::kUint8}, 400},
                             {{{3, 30001}, {1}, DType::kInt32}, 2048},
                             {{{5, 201}, {1}, DType::kFloat64}, 201},
                             {{{9, 700}, {1}, DType::kFloat64}, 99},
                             {{{3, 5000}, {1}, DType::kUint8}, 3000},
                             {{{101, 2501}, {1}}, 2222},
                             {{{33, 130}, {1}}, 20},
                             {{{4, 333}, {1}, DType::kBool}, 200},
                             {{{4, 1333}, {1}, DType::kBool}, 3},
                             {{{5, 9001}, {1}, DType::kInt64}, 700},
                             {{{3, 40001}, {1}}, 4097},
                             {{{2, 140001}, {1}, DType::kUint8}, 9000},
                             {{{3, 20001}, {1}, DType::kFloat64}, 2049},
                             {{{2, 20001}, {1}, DType::kInt64}, 5000},
                             {{{8500, 3}, {0}}, 8500},
                             {{{501, 8300}, {1}, DType::kUint8}, 270},
                         }));

// Each length takes another way through the GPU, whole or after sifting.
TEST(TopKOrderTest, HoldsTheEndsOfEachType) {
  constexpr long double kInfinity = std::numeric_limits<long double>::infinity();
  const WideVector floats = {kWideNan, kInfinity, -0.0L, -1e-40L, -kInfinity};
  const std::map<DType, WideVector> falling = {
      {DType::kFloat32, floats},
      {DType::kFloat64, floats},
      {DType::kUint8, {255, 128, 127, 1, 0}},
      {DType::kInt32, {INT32_MAX, 1, 0, INT32_MIN + 1, INT32_MIN}},
      {DType::kInt64, {INT64_MAX, 1, 0, INT64_MIN + 1, INT64_MIN}}};
  for (const auto& [dtype, values] : falling) {
    for (const auto& [length, k] : {std::pair{9, 7}, {999, 99}, {9999, 9000}, {9999, 7}}) {
      // The four greatest come last and rising. The rest tie.
      const HostArray x = GenerateArray(dtype, {length}, [&values = values, n = length](int64_t i) {
        return values[std::min<int64_t>(n - 1 - i, 4)];
      });
      WideVector indices(k);
      for (int rank = 0; rank < k; ++rank) indices[rank] = rank < 4 ? length - 1 - rank : rank - 4;
      const std::string step = StepText("top", absl::StrCat("top_k { k: ", k, " }"), {"x"});
      EXPECT_TRUE(IsExactly(Compute(ProgramText({step, "outputs: 'top.indices'"}), {{"x", x}}),
                            {DType::kInt64, {k}}, indices))
          << plan::NameOf(dtype) << ", " << k << " of " << length;
    }
  }
}

}  // namespace
}  // namespace phasor::test
