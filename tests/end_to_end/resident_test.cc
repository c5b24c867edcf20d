#include <cstdlib>
#include <cstring>
#include <numeric>

#include "absl/time/clock.h"
#include "end_to_end/fixture.h"

namespace phasor::test {
namespace {

using ResidentTest = WithWorker;

int64_t ResidentBytes(const Client& client) { return client.GetInfo().value().resident_bytes; }

void ExpectRoundTrip(const Client& client, int64_t count) {
  ASSERT_OK_AND_ASSIGN(Array array, Array::Allocate(DType::kInt32, {count}));
  const std::span<int32_t> values = array.AsMutable<int32_t>().value();
  std::iota(values.begin(), values.end(), 1);
  ASSERT_OK_AND_ASSIGN(const Array resident, client.Upload(array.view()));
  ASSERT_OK_AND_ASSIGN(const Array back, client.Download(resident));
  ASSERT_EQ(back.shape(), array.shape());
  EXPECT_EQ(std::memcmp(back.data(), array.data(), array.size_bytes()), 0);
}

TEST_F(ResidentTest, ArraysOfAwkwardSizesMakeTheRoundTrip) {
  for (const int64_t count : {0, 1, 262'144, 262'145, 524'289, 5'000'011}) {
    ExpectRoundTrip(client_, count);
  }
}

TEST(HugeTest, FiveGibibytesMakeTheRoundTrip) {
  if (std::getenv("PHASOR_HUGE_TESTS") == nullptr) GTEST_SKIP() << "PHASOR_HUGE_TESTS is not set";
  ASSERT_OK_AND_ASSIGN(const Deployment deployment, Deploy());
  ExpectRoundTrip(deployment.client, 5120 * kMiB / 4);
}

TEST_F(ResidentTest, OutputStaysFeedsTheNextCallAndGoesWithItsLastCopy) {
  const Tone tone(4096, 9);
  Array kept = client_.Run(Fft{}, tone.samples(), {.keep = true}).value();
  EXPECT_THAT(kept.As<std::complex<float>>(), FailsWith(Code::kFailedPrecondition, "Download"));
  Array copy = std::exchange(kept, {});
  EXPECT_GT(ResidentBytes(client_), 0);
  EXPECT_TRUE(tone.IsSpectrum(client_.Download(copy)));

  const Call in_use = client_.Start(Evaluate{"x"}, {{"x", std::exchange(copy, {})}});
  EXPECT_TRUE(tone.IsSpectrum(in_use.Wait()));
  EXPECT_TRUE(BecomesIdle(client_));
}

TEST_F(ResidentTest, ArrayThatOutlivesItsClientIsStillFreed) {
  {
    ASSERT_OK_AND_ASSIGN(const Array array, Connect(address_).value().Upload(Samples{1, 2}));
    EXPECT_TRUE(Holds(client_.Download(array), {2}, {1, 2}));
  }
  EXPECT_EQ(ResidentBytes(client_), 0);
}

TEST_F(ResidentTest, LargeCallsMoveInChunksAndLeaveNothingBehind) {
  const Tone tone(2 * kMiB, 12345);
  Samples samples = tone.samples();
  EXPECT_TRUE(tone.IsSpectrum(client_.Start(Fft{}, samples).Wait()));
  ASSERT_OK_AND_ASSIGN(const Result in_place, client_.Run(Fft{}, samples, {.into = {samples}}));
  EXPECT_EQ(in_place.data(), samples.data());
  EXPECT_TRUE(tone.IsSpectrum(in_place));

  const Call small_request = client_.Start(Fft{.lengths = {kMiB}}, Samples{3});
  EXPECT_TRUE(Holds(small_request.Wait(), {kMiB}, std::vector<std::complex<double>>(kMiB, 3)));
  EXPECT_EQ(ResidentBytes(client_), 0);
}

TEST_F(ResidentTest, EachOutputGoesWhereItIsSent) {
  const std::vector<float> x = {3, 1};
  Samples buffer(3);
  ASSERT_OK_AND_ASSIGN(const Result pair,
                       client_.Run(RealPairFft{}, {x, x}, {.into = {Destination::Keep(), buffer}}));
  EXPECT_TRUE(pair.output(0).resident());
  EXPECT_THAT(buffer, testing::ElementsAre(4.F, 2.F, 0.F));
}

TEST_F(ResidentTest, UnfitBufferIsRefused) {
  const auto refused = [](const char* text) { return FailsWith(Code::kInvalidArgument, text); };
  Samples small(3);
  std::vector<double> mistyped(4);
  EXPECT_THAT(client_.Run(Fft{}, Samples(4), {.into = {small}}), refused("must hold complex64"));
  EXPECT_THAT(client_.Run(Fft{}, Samples(4), {.into = {mistyped}}), refused("is float64"));
  EXPECT_THAT(client_.Start(Fft{}, Samples(3), {.into = {small}}).Wait(), refused("borrowed"));
}

TEST(LeaseTest, HeldArrayOutlivesManyLeases) {
  ASSERT_OK_AND_ASSIGN(const Deployment deployment, Deploy({"--lease-seconds", "1"}));
  ASSERT_OK_AND_ASSIGN(const Array array, deployment.client.Upload(Samples{1, 2}));
  absl::SleepFor(absl::Seconds(2.5));
  EXPECT_TRUE(Holds(deployment.client.Download(array), {2}, {1, 2}));
}

TEST(BudgetTest, DroppedArrayMakesRoomAtOnceAndALiveOneIsNeverEvicted) {
  ASSERT_OK_AND_ASSIGN(const Deployment small,
                       Deploy({"--memory-budget", std::to_string(64 * kMiB)}));
  const Samples large(4 * kMiB);
  for (int i = 0; i < 3; ++i) {
    ASSERT_OK_AND_ASSIGN(const Array array, small.client.Upload(large));
    EXPECT_THAT(small.client.Upload(large), FailsWith(Code::kResourceExhausted, "release"));
    EXPECT_THAT(small.client.Download(array), IsOk());
  }
}

TEST_F(ResidentTest, AnotherWorkerSaysThatTheArrayIsNotItsOwn) {
  ASSERT_OK_AND_ASSIGN(const Deployment other, Deploy());
  ASSERT_OK_AND_ASSIGN(const Array array, client_.Upload(Samples(4)));
  EXPECT_THAT(other.client.Run(Fft{}, array), FailsWith(Code::kNotFound, "another worker"));
}

}  // namespace
}  // namespace phasor::test
