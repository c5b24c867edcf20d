#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <set>
#include <thread>

#include "absl/strings/str_join.h"
#include "end_to_end/fixture.h"

namespace phasor::test {
namespace {

void Kill(WorkerProcess& worker) {
  worker.process().Signal(SIGKILL);
  worker.process().Wait();
}

TEST(FaultsTest, NoWorkerAtTheAddressIsSaidPlainly) {
  const PrivateFolder folder;
  EXPECT_THAT(Connect("unix:" + folder / "socket"), FailsWith(Code::kUnavailable, "no worker"));
}

TEST(FaultsTest, RetriesEndAndSayWhy) {
  ASSERT_OK_AND_ASSIGN(const Deployment gone, Deploy({}, {.retry_for = absl::Milliseconds(200)}));
  Kill(*gone.worker);
  EXPECT_THAT(gone.client.Run(Fft{}, Samples(4)), FailsWith(Code::kUnavailable, "gave up"));
  EXPECT_THAT(gone.client.Run(Fft{}, Samples(4), {.timeout = absl::Milliseconds(20)}),
              FailsWith(Code::kDeadlineExceeded, ""));
  std::vector<Call> calls;
  calls.reserve(500);
  for (int i = 0; i < 500; ++i) calls.push_back(gone.client.Start(Fft{}, Samples(4)));
  for (const Call& call : calls) ASSERT_THAT(call.Wait(), FailsWith(Code::kUnavailable, "gave up"));
}

TEST(FaultsTest, CallsRideOutARestartAndOldArraysSayWhatHappened) {
  const PrivateFolder folder;
  const std::vector<std::string> flags = {"--listen", "unix:" + folder / "socket"};
  ASSERT_OK_AND_ASSIGN(const Deployment first, Deploy(flags, {.retry_for = absl::Minutes(1)}));
  const Tone small(128, 3);
  const Tone large(kMiB, 4);
  ASSERT_OK_AND_ASSIGN(const Array old, first.client.Upload(large.samples()));

  Kill(*first.worker);
  const Call during = first.client.Start(Fft{}, small.samples());
  ASSERT_OK_AND_ASSIGN(const auto second, WorkerProcess::Start(flags));

  EXPECT_TRUE(small.IsSpectrum(during.Wait()));
  EXPECT_TRUE(large.IsSpectrum(first.client.Run(Fft{}, large.samples())));
  EXPECT_THAT(first.client.Run(Fft{}, old), FailsWith(Code::kNotFound, "restarted"));
}

TEST(FaultsTest, ARetryInPlaceStartsFromTheOriginalInput) {
  const PrivateFolder folder;
  const std::vector<std::string> flags = {"--listen", "unix:" + folder / "socket"};
  ASSERT_OK_AND_ASSIGN(Deployment deployment, Deploy(flags, {.retry_for = absl::Minutes(1)}));
  const Tone tone(kMiB / 2, 4);
  Samples samples = tone.samples();
  Kill(*deployment.worker);
  deployment.worker = nullptr;
  const auto between_tries = [&] {
    if (deployment.worker != nullptr) return false;
    std::fill_n(samples.begin(), samples.size() / 2, 0);  // As a download that broke off leaves it.
    deployment.worker = WorkerProcess::Start(flags).value();
    return false;
  };

  const bool right = tone.IsSpectrum(
      deployment.client.Run(Fft{}, samples, {.into = {samples}, .should_cancel = between_tries}));

  EXPECT_TRUE(right);
}

TEST(FaultsTest, AReplicaThatStartsLaterGetsCalls) {
  const PrivateFolder folder;
  const std::string early = "unix:" + folder / "early";
  const std::string late = "unix:" + folder / "late";
  ASSERT_OK_AND_ASSIGN(const auto first, WorkerProcess::Start({"--listen", early}));
  ASSERT_OK_AND_ASSIGN(const Client client, Connect(early + "," + late));
  const std::string first_id = client.GetInfo().value().worker_id;

  ASSERT_OK_AND_ASSIGN(const auto second, WorkerProcess::Start({"--listen", late}));

  EXPECT_TRUE(Eventually([&] { return client.GetInfo().value().worker_id != first_id; }));
}

TEST(FaultsTest, CallsToAVanishedHostFailWithinHalfAMinute) {
  if (std::getenv("PHASOR_HUGE_TESTS") == nullptr) GTEST_SKIP() << "PHASOR_HUGE_TESTS is not set";
  ASSERT_OK_AND_ASSIGN(const Deployment vanished, Deploy());
  const Client& client = vanished.client;
  vanished.worker->process().Freeze();  // Its connections stay open, and fall silent.
  const CallOptions options = {.timeout = absl::Seconds(30)};

  const Call small = client.Start(Fft{}, Samples(4), options);
  const Call large = client.Start(Fft{}, Samples(kMiB), options);

  EXPECT_THAT(client.Run(Fft{}, Samples(4), options), FailsWith(Code::kUnavailable, "gave up"));
  EXPECT_THAT(small.Wait(), FailsWith(Code::kUnavailable, "gave up"));
  EXPECT_THAT(large.Wait(), FailsWith(Code::kUnavailable, "gave up"));
}

TEST(FaultsTest, SigtermRefusesNewWorkServesDownloadsAndEndsEvenAnEndlessCall) {
  ASSERT_OK_AND_ASSIGN(const Deployment draining,
                       Deploy({"--drain-seconds", "2"}, {.retry_for = absl::ZeroDuration()}));
  const Client& client = draining.client;
  ASSERT_OK_AND_ASSIGN(const Array array, client.Upload(Samples{1, 2}));
  const Scan scan(40'000);
  const Call endless = client.Start(scan.operation, scan.inputs);
  ASSERT_TRUE(Eventually([&] { return client.GetInfo().value().memory_used_bytes > kMiB / 2; }));

  draining.worker->process().Signal(SIGTERM);

  EXPECT_TRUE(Eventually([&] { return absl::IsUnavailable(client.Run(Fft{}, array).status()); }));
  EXPECT_TRUE(Holds(client.Download(array), {2}, {1, 2}));
  EXPECT_EQ(draining.worker->process().Wait(), 0);
  EXPECT_THAT(endless.Wait(), FailsWith(Code::kUnavailable, ""));
}

TEST(FaultsTest, AKernelThatTrapsFailsPendingCallsAndEndsTheWorker) {
  const char* backend = std::getenv("PHASOR_BACKEND");
  if (backend == nullptr || std::string_view(backend) != "cuda") GTEST_SKIP() << "needs a GPU";
  ASSERT_OK_AND_ASSIGN(const auto worker, WorkerProcess::Start({}, "cuda", "phasord-trapping"));
  ASSERT_OK_AND_ASSIGN(const Client client, Connect(worker->address()));
  const Scan scan;
  std::atomic<bool> running = false;
  const Call pending =
      client.Start(scan.operation, scan.inputs, {.on_progress = [&](double) { running = true; }});
  ASSERT_TRUE(Eventually([&] { return running.load(); }));

  worker->process().Signal(SIGUSR1);

  EXPECT_THAT(pending.Wait(), FailsWith(Code::kInternal, "CUDA"));
  EXPECT_EQ(worker->process().Wait(), 1);
  EXPECT_THAT(worker->Log(), testing::HasSubstr("device_failed"));
}

class ThreeWorkersTest : public testing::Test {
 protected:
  void SetUp() override {
    std::vector<std::string> addresses;
    for (auto& worker : workers_) {
      ASSERT_OK_AND_ASSIGN(worker, WorkerProcess::Start());
      addresses.push_back(worker->address());
    }
    ASSERT_OK_AND_ASSIGN(client_, Connect(absl::StrJoin(addresses, ",")));
    std::set<std::string> heard;
    ASSERT_TRUE(Eventually([&] {
      heard.insert(client_.GetInfo().value().worker_id);
      return heard.size() == workers_.size();
    }));
  }

  std::array<std::unique_ptr<WorkerProcess>, 3> workers_;
  Client client_{nullptr};
};

TEST_F(ThreeWorkersTest, ResidentArraysShareAWorkerAndTheirCallsFollowThem) {
  ASSERT_OK_AND_ASSIGN(const Array a, client_.Upload(Samples{1, 2}));
  for (int i = 0; i < 3; ++i) {
    ASSERT_OK_AND_ASSIGN(const Array b, client_.Start(Fft{}, Samples{3, 1}, {.keep = true}).Wait());
    EXPECT_TRUE(Holds(client_.Run(Evaluate{"a + b"}, {{"a", a}, {"b", b}}), {2}, {5, 4}));
    EXPECT_TRUE(Holds(client_.Start(Fft{}, b).Wait(), {2}, {6, 2}));
  }
}

TEST_F(ThreeWorkersTest, KillingOneUnderLoadFailsNoCallWithoutHandles) {
  std::atomic<int> rounds = 0;
  const auto load = [&](const std::stop_token& stop, int64_t length, int started) {
    const Tone tone(length, started);
    const Samples samples = tone.samples();
    for (; !stop.stop_requested(); rounds += started == 1 ? 1 : 0) {
      std::vector<Call> calls;
      while (std::ssize(calls) < started) calls.push_back(client_.Start(Fft{}, samples));
      EXPECT_TRUE(tone.IsSpectrum(client_.Run(Fft{}, samples)));
      for (const Call& call : calls) EXPECT_TRUE(tone.IsSpectrum(call.Wait()));
    }
  };
  const std::array threads = {std::jthread(load, 256, 0), std::jthread(load, 256, 100),
                              std::jthread(load, kMiB / 2, 1)};
  ASSERT_TRUE(Eventually([&] { return rounds >= 2; }));
  Kill(*workers_[0]);
  const int before = rounds;
  EXPECT_TRUE(Eventually([&] { return rounds >= before + 3; }));
  EXPECT_THAT(client_.Upload(Samples(4)), IsOk());
}

}  // namespace
}  // namespace phasor::test
