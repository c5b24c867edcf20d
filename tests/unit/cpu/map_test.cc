#include <numeric>

#include "gmock/gmock.h"
#include "phasor/elementwise.h"
#include "unit/cpu/step_runner.h"

namespace phasor::cpu {
namespace {

using plan::DType;
using plan::Op;
using TermKind = plan::Term::Kind;
using ::testing::ElementsAre;

constexpr int64_t kTableSize = 97;

// A random formula of indices and look-ups, with the value of each term at every point.
class IndexFormula {
 public:
  IndexFormula(const plan::Shape& domain, int tasks, plan::Operand table, std::mt19937& engine)
      : domain_(domain),
        task_points_(plan::ElementCount(domain)),
        points_(task_points_ * tasks),
        table_(table),
        engine_(engine) {
    for (int i = 0; i < 3; ++i) AddIndices();
    for (int i = 0; i < 8; ++i) Grow();
  }

  plan::Formula& formula() { return formula_; }
  int Last() const { return integers_.back(); }
  int AnyInteger() { return integers_[Below(integers_.size())]; }
  const std::vector<int64_t>& values(int term) const { return values_[term]; }

  int Comparison() {
    const int a = AnyInteger();
    const int b = Below(2) == 0 ? AnyInteger() : Constant(Below(domain_.back() + 1));
    const Op op = std::array{Op::kEqual, Op::kNotEqual, Op::kLess, Op::kLessEqual}[Below(4)];
    return Define({.kind = TermKind::kApply, .dtype = DType::kBool, .op = op, .args = {a, b}},
                  [&](int64_t p) {
                    const int64_t x = values_[a][p];
                    const int64_t y = values_[b][p];
                    if (op == Op::kLess || op == Op::kLessEqual)
                      return op == Op::kLess ? x < y : x <= y;
                    return (x == y) == (op == Op::kEqual);
                  });
  }

 private:
  int64_t Below(int64_t bound) { return static_cast<int64_t>(engine_() % bound); }

  template <typename At>
  int Record(int term, const At& at) {
    values_.resize(term + 1);
    for (int64_t point = 0; point < points_; ++point) values_[term].push_back(at(point));
    if (formula_.terms[term].dtype == DType::kInt64) integers_.push_back(term);
    return term;
  }

  template <typename At>
  int Define(const plan::Term& term, const At& at) {
    return Record(AddTerm(formula_, term), at);
  }

  int Constant(int64_t value) {
    return Define({.constant = {value}}, [&](int64_t) { return value; });
  }

  // Like every term here, it is never negative.
  void AddIndices() {
    plan::Shape strides;
    int64_t constant = Below(50);
    for (const int64_t extent : domain_) {
      strides.push_back(std::array{0, 1, 1, -1, 2, 7}[Below(6)]);
      if (strides.back() < 0) constant += extent;
    }
    const plan::Shape dense = StridesOf(domain_);
    Record(AddOffset(formula_, strides, constant), [&](int64_t p) {
      int64_t sum = constant;
      for (size_t i = 0; i < dense.size(); ++i) sum += p / dense[i] % domain_[i] * strides[i];
      return sum;
    });
  }

  int Remainder(int a, int64_t divisor) {
    return Define({.kind = TermKind::kRemainder, .constant = {divisor}, .args = {a}},
                  [&](int64_t p) { return values_[a][p] % divisor; });
  }

  void Grow() {
    const int a = Last();
    const int b = AnyInteger();
    const int64_t divisor = std::array<int64_t, 6>{1, 2, 7, 64, 100, domain_.back()}[Below(6)];
    const int64_t choice = Below(5);
    if (choice == 0) {
      Remainder(a, divisor);
    } else if (choice == 1) {
      Define({.kind = TermKind::kQuotient, .constant = {divisor}, .args = {a}},
             [&](int64_t p) { return values_[a][p] / divisor; });
    } else if (choice == 2) {
      Define({.kind = TermKind::kLinear, .constant = {3}, .args = {a, b}, .coefficients = {1, 2}},
             [&](int64_t p) { return 3 + values_[a][p] + 2 * values_[b][p]; });
    } else if (choice == 3) {
      const int test = Comparison();
      Define({.kind = TermKind::kApply, .op = Op::kSelect, .args = {test, a, b}},
             [&](int64_t p) { return values_[values_[test][p] != 0 ? a : b][p]; });
    } else {
      const int offset = Remainder(a, kTableSize);
      const int guard = Comparison();
      Record(AddLoad(formula_, table_, offset, guard), [&](int64_t p) {
        return values_[guard][p] * (p / task_points_ * kTableSize + values_[offset][p]);
      });
    }
  }

  plan::Shape domain_;
  int64_t task_points_;
  int64_t points_;
  plan::Operand table_;  // Holds 0, 1, 2, ...
  std::mt19937& engine_;
  plan::Formula formula_;
  std::vector<std::vector<int64_t>> values_;
  std::vector<int> integers_;
};

void CheckRandomFormula(const plan::Shape& domain, int tasks, int seed) {
  std::mt19937 engine(seed);
  StepRunner runner(tasks);
  std::vector<int64_t> table(kTableSize * tasks);
  std::iota(table.begin(), table.end(), 0);
  IndexFormula random(domain, tasks, runner.Add(DType::kInt64, table), engine);
  const int value = random.Last();
  const int guard = seed % 3 == 0 ? random.Comparison() : plan::kNoTerm;
  const int other = random.AnyInteger();

  std::vector<int64_t> expected = random.values(value);
  for (size_t p = 0; guard != plan::kNoTerm && p < expected.size(); ++p) {
    if (random.values(guard)[p] == 0) expected[p] = -1;
  }
  const std::vector<int64_t> untouched(expected.size(), -1);
  const plan::Operand first = runner.Add(DType::kInt64, untouched);
  const plan::Operand second = runner.Add(DType::kInt64, untouched);
  const int offset = AddOffset(random.formula(), StridesOf(domain));
  AddStore(random.formula(), first, offset, value, guard);
  if (seed % 2 == 0) AddStore(random.formula(), second, offset, other);
  runner.Run({plan::Map{domain, random.formula()}});

  ASSERT_EQ(runner.Read<int64_t>(first), expected);
  ASSERT_EQ(runner.Read<int64_t>(second), seed % 2 == 0 ? random.values(other) : untouched);
}

TEST(MapTest, IndexArithmeticMatchesAPointByPointEvaluationWhereverBlocksEnd) {
  const std::vector<plan::Shape> domains = {{1},        {5},        {1025},     {3, 300},
                                            {2, 1100},  {700, 2},   {5, 9, 47}, {9, 13, 11},
                                            {3, 1, 96}, {2, 600, 3}};
  for (int seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    ASSERT_NO_FATAL_FAILURE(CheckRandomFormula(domains[seed / 60], seed % 5 < 3 ? 1 : 3, seed));
  }
}

TEST(MapTest, ThreadsShareALargeDomain) {
  CheckRandomFormula({70001, 3}, 1, 1);
  CheckRandomFormula({70, 1501}, 2, 2);
}

TEST(MapTest, ATransposeInTilesReachesEveryPoint) {
  constexpr int64_t kRows = 12;
  constexpr int64_t kColumns = 192;
  StepRunner runner(/*tasks=*/2);
  const auto matrices = RandomValues<double>(2 * kRows * kColumns);
  const plan::Operand out = runner.Add(DType::kFloat64, std::vector<double>(matrices.size()));
  plan::Formula copy;
  const int value =
      AddLoad(copy, runner.Add(DType::kFloat64, matrices), AddOffset(copy, {1, kColumns}));
  AddStore(copy, out, AddOffset(copy, {kRows, 1}), value);

  runner.Run({plan::Map{{kColumns, kRows}, copy}});

  const std::vector<double> transposed = runner.Read<double>(out);
  for (int64_t i = 0; i < matrices.size(); ++i) {
    const int64_t task = i / (kRows * kColumns);
    ASSERT_EQ(transposed[i],
              matrices[(task * kRows + i % kRows) * kColumns + i / kRows % kColumns]);
  }
}

TEST(MapTest, StoresDoNotSpoilValuesLoadedFromTheSameBuffer) {
  StepRunner runner;
  const plan::Operand a = runner.Add<float>(DType::kFloat32, {1, 2, 3});
  const plan::Operand b = runner.Add<float>(DType::kFloat32, {4, 5, 6});
  plan::Formula swap;
  const int offset = AddOffset(swap, {1});
  const int old_a = AddLoad(swap, a, offset);
  AddStore(swap, a, offset, AddLoad(swap, b, offset));
  AddStore(swap, b, offset, old_a);

  runner.Run({plan::Map{{3}, swap}});

  EXPECT_THAT(runner.Read<float>(a), ElementsAre(4, 5, 6));
  EXPECT_THAT(runner.Read<float>(b), ElementsAre(1, 2, 3));
}

TEST(MapTest, DivisionByAScalarRoundsDownOverTheWholeRange) {
  std::vector<int64_t> values = RandomValues<int64_t>(50, 20);
  values.insert(values.end(), {INT64_MIN, INT64_MIN + 1, INT64_MAX});
  for (const int64_t divisor :
       {int64_t{1}, int64_t{7}, int64_t{8}, int64_t{-3}, int64_t{0}, INT64_MAX}) {
    for (const Op op : {Op::kFloorDivide, Op::kModulo}) {
      StepRunner runner;
      const plan::Operand data = runner.Add(DType::kInt64, values);
      plan::Formula formula;
      const int offset = AddOffset(formula, {1});
      const int dividend = AddLoad(formula, data, offset);
      const int scalar = AddTerm(formula, {.constant = {divisor}});
      AddStore(formula, data, offset,
               AddTerm(formula, {.kind = TermKind::kApply, .op = op, .args = {dividend, scalar}}));
      runner.Run({plan::Map{{std::ssize(values)}, formula}});

      std::vector<int64_t> expected = values;
      for (int64_t& x : expected)
        x = op == Op::kModulo ? op::Modulo(x, divisor) : op::FloorDivide(x, divisor);
      EXPECT_EQ(runner.Read<int64_t>(data), expected) << divisor;
    }
  }
}

TEST(MapTest, AnyByteButZeroLoadsAsTrue) {
  StepRunner runner;
  const plan::Operand in = runner.Add<uint8_t>(DType::kBool, {0, 1, 2, 255});
  const plan::Operand out = runner.Add(DType::kBool, std::vector<uint8_t>(4));
  plan::Formula copy;
  const int offset = AddOffset(copy, {1});
  AddStore(copy, out, offset, AddLoad(copy, in, offset));

  runner.Run({plan::Map{{4}, copy}});

  EXPECT_THAT(runner.Read<uint8_t>(out), ElementsAre(0, 1, 1, 1));
}

TEST(MapTest, AFailedCheckFlagsOnlyItsOwnTaskThoughTasksShareABlock) {
  StepRunner runner(/*tasks=*/3);
  const plan::Operand data = runner.Add<int64_t>(DType::kInt64, {1, 2, 3, 77, 4, 5});
  plan::Formula formula = {.operands = {runner.Add(DType::kFloat64, std::vector<double>(6))}};
  const int offset = AddOffset(formula, {1});
  const int value = AddLoad(formula, data, offset);
  const int valid = AddTerm(formula, {.kind = TermKind::kApply,
                                      .dtype = DType::kBool,
                                      .op = Op::kLess,
                                      .args = {value, AddTerm(formula, {.constant = {10}})}});
  AddStore(formula, data, offset,
           AddTerm(formula, {.kind = TermKind::kCheck, .slot = 0, .args = {value, valid}}));

  runner.Run({plan::Map{{2}, formula}});

  EXPECT_THAT(runner.Read<int64_t>(data), ElementsAre(1, 2, 3, 0, 4, 5));
  EXPECT_THAT(runner.Read<double>(formula.operands[0]), ElementsAre(0, 0, 1, 77, 0, 0));
}

}  // namespace
}  // namespace phasor::cpu
