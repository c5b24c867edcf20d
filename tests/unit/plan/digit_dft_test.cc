// The long transforms of a GPU, with the CPU's short ones in place of its passes.
#include "plan/digit_dft.h"

#include "cpu/cpu_device.h"
#include "gtest/gtest.h"
#include "plan/chirp.h"
#include "plan/transforms.h"
#include "support/oracles.h"
#include "support/run_graphs.h"
#include "support/status_matchers.h"

namespace phasor::plan {
namespace {

DigitDft WithDigits(Radices digits, DigitDft::Tables& tables) {
  return {std::move(digits),
          [](Value value, int axis, Direction direction) { return Dft(value, {axis}, direction); },
          tables};
}

// Expects `transform` to give the lowest frequencies along the middle of three axes.
template <typename Transform>
void ExpectTheDirectSum(const Chirp::Spec& spec, const Transform& transform) {
  ASSERT_OK_AND_ASSIGN(const auto device, cpu::OpenDevice());
  const test::HostArray input = test::RandomArray(spec.dtype, {2, spec.length, 3});
  test::WideVector expected = test::DirectDft(input.values(), input.spec.shape, {1},
                                              spec.direction == Direction::kForward ? -1 : 1);
  expected.erase(expected.begin() + spec.count * 3, expected.begin() + spec.length * 3);
  expected.resize(2 * spec.count * 3);
  Graph graph;
  graph.AddOutput("", transform(graph.Input(input.spec)));

  ASSERT_OK_AND_ASSIGN(const auto results, test::RunGraphs(*device, {{&graph, {&input}}}));

  EXPECT_LE(test::RelativeError(results[0]->at(0).values(), expected),
            test::ToleranceFor(spec.dtype))
      << spec.length;
}

TEST(DigitDftTest, DigitsAreFewAndAlike) {
  EXPECT_EQ(BalancedFactors(2048, 2048), Radices({2048}));
  EXPECT_EQ(BalancedFactors(100'000, 2048), Radices({250, 400}));
  EXPECT_EQ(BalancedFactors(1000, 32), Radices({10, 10, 10}));
  EXPECT_EQ(BalancedFactors(31 * 50, 24), Radices({5, 10, 31}));
  EXPECT_EQ(BalancedFactors(4 * 2039, 2048), Radices({4, 2039}));
  EXPECT_EQ(BalancedFactors(int64_t{1} << 44, 2048), Radices(4, 2048));
}

TEST(DigitDftTest, GivesTheSpectrumInNaturalOrder) {
  for (const Radices& digits : {Radices{12}, {5, 8}, {9, 4, 7}, {2, 3, 4, 5}}) {
    for (const Direction direction : {Direction::kForward, Direction::kInverse}) {
      DigitDft::Tables tables;
      ExpectTheDirectSum(
          {Product(digits), Product(digits), DType::kComplex128, direction},
          [&](Value x) { return WithDigits(digits, tables).Transform(x, 1, direction); });
    }
  }
}

TEST(ChirpTest, PadsToTheNextMultipleOf32WithSmallFactors) {
  for (int64_t length = 1; length < 30'000; length += 13) {
    int64_t expected = RoundUp(2 * length - 1, 32);
    while (!HasNoFactorAbove(expected, 7)) expected += 32;
    ASSERT_EQ((Chirp::Spec{length, length}.Padded()), expected) << length;
  }
}

TEST(ChirpTest, GivesTheLowestFrequenciesOfAnyLength) {
  for (const Chirp::Spec& spec :
       {Chirp::Spec{131, 131, DType::kComplex128, Direction::kForward},
        Chirp::Spec{43, 22, DType::kComplex128, Direction::kForward},
        Chirp::Spec{1009, 1009, DType::kComplex64, Direction::kInverse}}) {
    for (const int largest : {4096, 60, 8}) {
      DigitDft::Tables tables;
      const DigitDft dft = WithDigits(BalancedFactors(spec.Padded(), largest), tables);
      ExpectTheDirectSum(spec,
                         [&](Value x) { return Chirp(x.graph(), spec, dft).Transform(x, 1); });
    }
  }
}

}  // namespace
}  // namespace phasor::plan
