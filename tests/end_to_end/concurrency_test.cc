#include <array>
#include <atomic>
#include <thread>

#include "end_to_end/fixture.h"

namespace phasor::test {
namespace {

using ConcurrencyTest = WithWorker;

TEST_F(ConcurrencyTest, BlockingCallersOfMixedShapesEachGetTheirOwnAnswer) {
  constexpr std::array kLengths = {64, 1000, 1009};
  std::atomic<bool> batched = false;
  const auto call = [&](int caller) {
    for (int i = 0; i < 20 || (!batched && i < 2000); ++i) {
      const Tone tone(kLengths[caller % kLengths.size()], caller * 2000 + i);
      const absl::StatusOr<Result> result = client_.Run(Fft{}, tone.samples());
      ASSERT_TRUE(tone.IsSpectrum(result));
      if (result->timing().batch_size > 1) batched = true;
    }
  };
  std::vector<std::jthread> callers(48);
  for (int i = 0; i < std::ssize(callers); ++i) callers[i] = std::jthread(call, i);
  callers.clear();
  EXPECT_TRUE(batched);
}

// Checks calls that each have a neighbour full of NaNs, and raises `largest_batch` to theirs.
void CallBesideNans(const Client& client, int& largest_batch) {
  constexpr int kLength = 1009;  // Where a row can spoil the next in cuFFT's real transforms.
  constexpr int kCalls = 100;
  const Fft forward = {.real = true};
  const Fft back = {.inverse = true, .real = true, .lengths = {kLength}};
  std::vector<Call> spoilers;
  std::vector<std::array<Call, 3>> calls;
  for (int i = 0; i < kCalls; ++i) {
    spoilers.push_back(client.Start(Fft{}, Samples(kLength, NAN)));
    spoilers.push_back(client.Start(forward, std::vector<float>(kLength, NAN)));
    spoilers.push_back(client.Start(back, Samples(kLength / 2 + 1, NAN)));
    Samples constant(kLength / 2 + 1);
    constant[0] = static_cast<float>(kLength * (i + 1));
    const Tone tone(kLength, i);
    calls.push_back({client.Start(Fft{}, tone.samples()), client.Start(forward, tone.cosine()),
                     client.Start(back, constant)});
  }
  for (int i = 0; i < kCalls; ++i) {
    const Tone tone(kLength, i);
    ASSERT_TRUE(tone.IsSpectrum(calls[i][0].Wait()));
    ASSERT_TRUE(tone.IsHalfSpectrum(calls[i][1].Wait()));
    ASSERT_TRUE(
        Holds(calls[i][2].Wait(), {kLength}, std::vector<std::complex<double>>(kLength, i + 1)));
    largest_batch = std::max(largest_batch, calls[i][0].Wait()->timing().batch_size);
  }
}

TEST_F(ConcurrencyTest, NeighbourFullOfNansChangesNoOnesAnswer) {
  // Calls run singly until a plan for their batch has been compiled.
  int largest_batch = 0;
  EXPECT_TRUE(Eventually([&] {
    CallBesideNans(client_, largest_batch);
    return largest_batch > 1 || HasFailure();
  }));
}

TEST_F(ConcurrencyTest, BadDataFailsOnlyItsOwnCallAmongMoreThanAWindowOfThem) {
  std::vector<Call> calls;
  calls.reserve(3000);
  for (int i = 0; i < 3000; ++i) {
    calls.push_back(client_.Start(Chrestenson{.radix = 2, .phase = true}, std::vector{0, i % 3}));
  }
  for (int i = 0; i < 3000; i += 3) {
    ASSERT_TRUE(Holds(calls[i].Wait(), {2}, {2, 0}));
    ASSERT_TRUE(Holds(calls[i + 1].Wait(), {2}, {0, 2}));
    ASSERT_THAT(calls[i + 2].Wait(), FailsWith(Code::kInvalidArgument, ""));
  }
}

TEST_F(ConcurrencyTest, StartedCallOutlivesItsInputAndItsClient) {
  for (const int64_t length : {int64_t{256}, kMiB}) {
    const Tone tone(length, 3);
    Samples samples = tone.samples();
    const Call call = Connect(address_).value().Start(Fft{}, samples);
    std::ranges::fill(samples, NAN);
    EXPECT_TRUE(tone.IsSpectrum(call.Wait()));
  }
}

}  // namespace
}  // namespace phasor::test
