#include <csignal>

#include "end_to_end/fixture.h"

namespace phasor::test {
namespace {

using SharedMemoryTest = WithWorker;

TEST_F(SharedMemoryTest, WorkerReadsAndWritesTheArraysInPlace) {
  constexpr int64_t kLength = kMiB;
  ASSERT_OK_AND_ASSIGN(Array in, client_.AllocateShared(DType::kComplex64, {kLength}));
  ASSERT_OK_AND_ASSIGN(const Array out, client_.AllocateShared(DType::kComplex64, {kLength}));
  for (const int seed : {1, 2}) {
    const Tone tone(kLength, seed);
    std::ranges::copy(tone.samples(), in.AsMutable<std::complex<float>>()->begin());
    ASSERT_OK_AND_ASSIGN(const Result result, client_.Start(Fft{}, in, {.into = {out}}).Wait());
    EXPECT_EQ(result.data(), out.data());
    EXPECT_TRUE(tone.IsSpectrum(out));
    EXPECT_TRUE(tone.IsSpectrum(client_.Run(Fft{}, in)));
  }
}

TEST_F(SharedMemoryTest, RegionStartsZeroedAndGoesWithItsLastCopy) {
  {
    ASSERT_OK_AND_ASSIGN(const Array array, client_.AllocateShared(DType::kFloat32, {3}));
    EXPECT_TRUE(Holds(array, {3}, {0, 0, 0}));
    EXPECT_GT(client_.GetInfo().value().memory_used_bytes, 0);
  }
  EXPECT_TRUE(BecomesIdle(client_));
}

TEST_F(SharedMemoryTest, DestinationThatIsTooSmallIsRefused) {
  ASSERT_OK_AND_ASSIGN(const Array out, client_.AllocateShared(DType::kComplex64, {3}));
  EXPECT_THAT(client_.Run(Fft{}, Samples(4), {.into = {out}}),
              FailsWith(Code::kInvalidArgument, ""));
}

TEST_F(SharedMemoryTest, StoppedCallEndsOnlyOnceTheWorkerIsDoneWithTheArray) {
  const Scan scan(40'000);
  ASSERT_OK_AND_ASSIGN(const Array out, client_.AllocateShared(DType::kFloat32, {40'000, 1}));
  const auto used = [&] { return client_.GetInfo().value().memory_used_bytes; };
  const int64_t at_rest = used();

  const Call call = client_.Start(scan.operation, scan.inputs, {.into = {out}});
  ASSERT_TRUE(Eventually([&] { return used() > at_rest; }));
  call.Cancel();
  EXPECT_THAT(call.Wait(), FailsWith(Code::kCancelled, ""));
  EXPECT_THAT(
      client_.Run(scan.operation, scan.inputs, {.timeout = absl::Milliseconds(50), .into = {out}}),
      FailsWith(Code::kDeadlineExceeded, ""));

  const std::vector<float> x = {1, 2};
  EXPECT_TRUE(Holds(client_.Run(Evaluate{"x"}, {{"x", x}}, {.into = {out}}), {2}, {1, 2}));
}

TEST(SharedMemoryLossTest, ArrayThatASilentWorkerMayStillWriteIsRefused) {
  ASSERT_OK_AND_ASSIGN(const Deployment frozen, Deploy());
  ASSERT_OK_AND_ASSIGN(const Array out, frozen.client.AllocateShared(DType::kComplex64, {4}));
  frozen.worker->process().Freeze();
  EXPECT_THAT(
      frozen.client.Run(Fft{}, Samples(4), {.timeout = absl::Milliseconds(20), .into = {out}}),
      FailsWith(Code::kDeadlineExceeded, ""));
  frozen.worker->process().Signal(SIGCONT);
  EXPECT_THAT(frozen.client.Run(Fft{}, Samples(4), {.into = {out}}),
              FailsWith(Code::kFailedPrecondition, "allocate another"));
}

}  // namespace
}  // namespace phasor::test
