#include <algorithm>
#include <cmath>
#include <numeric>

#include "gmock/gmock.h"
#include "unit/cpu/step_runner.h"

namespace phasor::cpu {
namespace {

using plan::DType;
using plan::Reduction;

// An array whose middle axis is reduced.
struct Layout {
  int tasks;
  int64_t outer;
  int64_t length;
  int64_t inner;

  int64_t lines() const { return tasks * outer * inner; }
  int64_t size() const { return lines() * length; }

  template <typename T>
  std::vector<T> Line(const std::vector<T>& values, int64_t line) const {
    std::vector<T> result(length);
    for (int64_t i = 0; i < length; ++i) {
      result[i] = values[(line / inner * length + i) * inner + line % inner];
    }
    return result;
  }
};

template <typename Result, typename T>
std::vector<Result> Reduced(const Layout& layout, Reduction reduction, const std::vector<T>& values,
                            int64_t count = 1, int threads = 3) {
  const auto dtype = [](auto x) {
    return std::is_integral_v<decltype(x)> ? DType::kInt64 : DType::kFloat64;
  };
  StepRunner runner(layout.tasks, threads);
  plan::Reduce reduce = {
      reduction, {layout.outer, layout.inner}, {layout.length}, count, layout.inner == 1};
  reduce.value =
      AddLoad(reduce.formula, runner.Add(dtype(T()), values),
              AddOffset(reduce.formula, {layout.length * layout.inner, 1, layout.inner}));
  reduce.output = runner.Add(dtype(Result()), std::vector<Result>(layout.lines() * count, -7));
  runner.Run({reduce});
  return runner.Read<Result>(reduce.output);
}

class ReduceTest : public testing::TestWithParam<Layout> {};

TEST_P(ReduceTest, FoldsMatchALoopOverEachLine) {
  const Layout& layout = GetParam();
  const auto values = RandomValues<int64_t>(layout.size(), 3000);
  const auto sums = Reduced<int64_t>(layout, Reduction::kSum, values);
  const auto minima = Reduced<int64_t>(layout, Reduction::kMin, values);
  const auto places = Reduced<int64_t>(layout, Reduction::kArgMax, values);
  for (int64_t i = 0; i < layout.lines(); ++i) {
    const std::vector<int64_t> line = layout.Line(values, i);
    ASSERT_EQ(sums[i], std::accumulate(line.begin(), line.end(), int64_t{0}));
    ASSERT_EQ(minima[i], std::ranges::min(line));
    ASSERT_EQ(places[i], std::ranges::max_element(line) - line.begin());
  }
}

TEST_P(ReduceTest, TheFirstNanWinsInItsOwnLineAlone) {
  const Layout& layout = GetParam();
  auto values = RandomValues<double>(layout.size());
  values[layout.length / 2 * layout.inner] = -NAN;
  values[(layout.length - 1) * layout.inner] = NAN;
  const auto maxima = Reduced<double>(layout, Reduction::kMax, values);
  EXPECT_TRUE(std::isnan(maxima[0]));
  EXPECT_EQ(std::ranges::count_if(maxima, [](double x) { return std::isnan(x); }), 1);
  EXPECT_EQ(Reduced<int64_t>(layout, Reduction::kArgMax, values)[0], layout.length / 2);
}

TEST_P(ReduceTest, SumsHaveTheSameBitsOnAnyNumberOfThreads) {
  const auto values = RandomValues<double>(GetParam().size());
  EXPECT_EQ(Reduced<double>(GetParam(), Reduction::kSum, values, 1, /*threads=*/1),
            Reduced<double>(GetParam(), Reduction::kSum, values, 1, /*threads=*/5));
}

TEST_P(ReduceTest, HistogramsAndTopKMatchCountingAndSorting) {
  const Layout& layout = GetParam();
  const auto values = RandomValues<int64_t>(layout.size(), 9);
  const int64_t k = std::min<int64_t>(layout.length, 5);
  const auto counts = Reduced<int64_t>(layout, Reduction::kHistogram, values, k);
  const auto places = Reduced<int64_t>(layout, Reduction::kTopK, values, k);
  for (int64_t i = 0; i < layout.lines(); ++i) {
    std::vector<int64_t> line = layout.Line(values, i);
    for (int64_t j = 0; j < k; ++j) ASSERT_EQ(counts[i * k + j], std::ranges::count(line, j));
    for (int64_t j = 0; j < k; ++j) {
      const auto greatest = std::ranges::max_element(line);
      ASSERT_EQ(places[i * k + j], greatest - line.begin());
      *greatest = -100;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Layouts, ReduceTest,
                         testing::Values(Layout{1, 1, 1, 1}, Layout{1, 1, 7, 1},
                                         Layout{1, 1, 140001, 1}, Layout{2, 1, 70001, 1},
                                         Layout{3, 500, 2, 1}, Layout{5, 7, 100, 1},
                                         Layout{1, 1, 30001, 3}, Layout{1, 1, 259, 1030},
                                         Layout{2, 3, 33, 50}, Layout{2, 300, 3, 2}));

TEST(SumTest, RoundingErrorsDoNotPileUpOverABillionValues) {
  StepRunner runner;
  plan::Reduce sum = {.reduced = {int64_t{1} << 30}};
  sum.value = AddTerm(sum.formula, {.dtype = DType::kFloat64, .constant = {.number = 0.1}});
  sum.output = runner.Add<double>(DType::kFloat64, {0});
  runner.Run({sum});
  EXPECT_NEAR(runner.Read<double>(sum.output)[0] / (1 << 30), 0.1, 1e-15);
}

}  // namespace
}  // namespace phasor::cpu
