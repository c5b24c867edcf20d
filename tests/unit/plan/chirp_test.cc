#include "plan/chirp.h"

#include "cpu/cpu_device.h"
#include "gtest/gtest.h"
#include "plan/transforms.h"
#include "support/oracles.h"
#include "support/run_graphs.h"
#include "support/status_matchers.h"

namespace phasor::plan {
namespace {

TEST(ChirpTest, GivesTheLowestFrequenciesOfAnyLength) {
  ASSERT_OK_AND_ASSIGN(const auto device, cpu::OpenDevice());
  for (const Chirp::Spec& spec :
       {Chirp::Spec{131, 131, DType::kComplex128, Direction::kForward},
        Chirp::Spec{43, 22, DType::kComplex128, Direction::kForward},
        Chirp::Spec{1009, 1009, DType::kComplex64, Direction::kInverse}}) {
    const test::HostArray input = test::RandomArray(spec.dtype, {spec.length, 3});
    test::WideVector expected = test::DirectDft(input.values(), input.spec.shape, {0},
                                                spec.direction == Direction::kForward ? -1 : 1);
    expected.resize(spec.count * 3);
    Graph graph;
    const auto dft = [](Value value, Direction direction) { return Dft(value, {0}, direction); };
    graph.AddOutput("", Chirp(graph, spec).Transform(graph.Input(input.spec), 0, dft));

    ASSERT_OK_AND_ASSIGN(const auto results, test::RunGraphs(*device, {{&graph, {&input}}}));

    EXPECT_LE(test::RelativeError(results[0]->at(0).values(), expected),
              test::ToleranceFor(spec.dtype))
        << spec.length;
  }
}

}  // namespace
}  // namespace phasor::plan
