#include <csignal>

#include "end_to_end/fixture.h"

namespace phasor::test {
namespace {

class CancelTest : public WithWorker {
 protected:
  CancelTest() {
    program_.Apply(scan_.operation, std::vector<Operand>(scan_.inputs.begin(), scan_.inputs.end()));
  }

  bool BecomesBusy() {
    return Eventually([&] { return client_.GetInfo().value().memory_used_bytes > 0; });
  }

  const Scan scan_{40'000};  // Small enough to travel in a request.
  Program program_;          // The same, but not streamed.
};

TEST_F(CancelTest, DeadlineEndsEveryKindOfCallAndStopsTheWorker) {
  const CallOptions options = {.timeout = absl::Milliseconds(100)};
  const auto late = FailsWith(Code::kDeadlineExceeded, "");
  EXPECT_THAT(client_.Run(scan_.operation, scan_.inputs, options), late);
  EXPECT_THAT(client_.Run(program_, {}, options), late);
  EXPECT_THAT(client_.Start(scan_.operation, scan_.inputs, options).Wait(), late);
  EXPECT_THAT(client_.Start(program_, {}, options).Wait(), late);
  EXPECT_THAT(client_.Run(Fft{}, Samples(4), {.timeout = absl::ZeroDuration()}), late);
  EXPECT_TRUE(BecomesIdle(client_));
}

TEST_F(CancelTest, CancelEndsOneCallAndSparesTheOthersOnItsStream) {
  const Call endless = client_.Start(program_);
  ASSERT_TRUE(BecomesBusy());
  const Tone tone(512, 5);
  EXPECT_TRUE(tone.IsSpectrum(client_.Start(Fft{}, tone.samples()).Wait()));
  EXPECT_FALSE(endless.WaitFor(absl::Milliseconds(1)));

  const Call other = client_.Start(Fft{}, tone.samples());
  endless.Cancel();

  EXPECT_THAT(endless.Wait(), FailsWith(Code::kCancelled, ""));
  EXPECT_TRUE(tone.IsSpectrum(other.Wait()));
  EXPECT_TRUE(BecomesIdle(client_));
}

TEST_F(CancelTest, DroppingACallStopsTheWorkerAndTheCallbacks) {
  const auto witness = std::make_shared<int>();
  {
    const Call call =
        client_.Start(scan_.operation, scan_.inputs, {.on_progress = [witness](double) {}});
    ASSERT_TRUE(BecomesBusy());
  }
  EXPECT_EQ(witness.use_count(), 1);
  EXPECT_TRUE(BecomesIdle(client_));
}

TEST_F(CancelTest, BlockingCallAsksItsCallerWhetherToStop) {
  int asked = 0;
  EXPECT_THAT(client_.Run(program_, {}, {.should_cancel = [&] { return ++asked == 3; }}),
              FailsWith(Code::kCancelled, ""));
  EXPECT_EQ(asked, 3);
  EXPECT_TRUE(BecomesIdle(client_));
}

TEST(FrozenWorkerTest, DeadlinesHoldAndStartStopsTakingCalls) {
  ASSERT_OK_AND_ASSIGN(const Deployment frozen, Deploy());
  frozen.worker->process().Freeze();
  const CallOptions options = {.timeout = absl::Milliseconds(50)};
  const auto late = FailsWith(Code::kDeadlineExceeded, "");
  const Samples large(4 * kMiB);
  EXPECT_THAT(frozen.client.Run(Fft{}, large, options), late);
  EXPECT_THAT(frozen.client.Start(Fft{}, Samples(4), options).Wait(), late);

  std::vector<Call> calls;
  calls.reserve(1023);
  for (int i = 0; i < 1023; ++i) calls.push_back(frozen.client.Start(Fft{}, Samples{1, 1}));
  const Call extra = frozen.client.Start(Fft{}, Samples(4), options);
  const Call turned_away = frozen.client.Start(Fft{}, Samples(4), options);
  EXPECT_TRUE(turned_away.WaitFor(absl::ZeroDuration()));

  frozen.worker->process().Signal(SIGCONT);
  for (const Call& call : calls) ASSERT_TRUE(Holds(call.Wait(), {2}, {2, 0}));
}

}  // namespace
}  // namespace phasor::test
