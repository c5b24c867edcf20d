#include "plan/partition.h"

#include <sys/resource.h>

#include <cstdint>

#include "gtest/gtest.h"
#include "plan/elementwise.h"

namespace phasor::plan {
namespace {

int64_t PeakResidentKibibytes() {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

TEST(PartitionTest, ALongChainOfSumsTakesLittleMemory) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer holds on to freed memory";
#endif
  constexpr int kSums = 1 << 16;
  Graph graph;
  const Value x = graph.Input({DType::kFloat64, {2}});
  Value sum = x;
  for (int i = 0; i < kSums; ++i) sum = sum + x;
  const LegalGraph legal = {graph.nodes(), {sum.id()}};

  const int64_t before = PeakResidentKibibytes();
  EXPECT_TRUE(Partition(legal, {}, std::nullopt).back().stored);
  EXPECT_LT(PeakResidentKibibytes() - before, kSums);  // A kibibyte for each node.
}

}  // namespace
}  // namespace phasor::plan
