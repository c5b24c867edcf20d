// Mixed calls under every kind of abuse at once. PHASOR_SOAK_CALLS sets how many.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <iostream>
#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "end_to_end/fixture.h"

namespace phasor::test {
namespace {

constexpr int kCallers = 5;
constexpr int kCallsAtOnce = 500;  // By each. Together, over ten times what the worker queues.
constexpr int64_t kQueueBytes = kMiB;
constexpr std::array kUsualLengths = {64, 100, 243, 256, 1009, 1024};

int64_t SoakCalls() {
  const char* calls = std::getenv("PHASOR_SOAK_CALLS");
  return calls != nullptr ? std::strtoll(calls, nullptr, 10) : 8000;
}

int64_t MemoryOf(pid_t process) {
  int64_t mapped_pages = 0;
  int64_t present_pages = 0;
  std::ifstream(absl::StrCat("/proc/", process, "/statm")) >> mapped_pages >> present_pages;
  return present_pages * getpagesize();
}

// Breaks one of this process's connections to the worker, as a failing network would.
bool CutAConnection(const std::string& address, std::mt19937& random) {
  const int port = std::stoi(address.substr(address.rfind(':') + 1));
  std::vector<int> connections;
  for (int socket = 0; socket < 256; ++socket) {
    sockaddr_in6 peer = {};  // IPv4 keeps its port in the same place.
    socklen_t size = sizeof(peer);
    if (getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) == 0 &&
        peer.sin6_family != AF_UNIX && ntohs(peer.sin6_port) == port) {
      connections.push_back(socket);
    }
  }
  return !connections.empty() &&
         shutdown(connections[random() % connections.size()], SHUT_RDWR) == 0;
}

// One thread's stream of calls, each checked against what it may give.
class SoakCaller {
 public:
  SoakCaller(Client client, int seed) : client_(std::move(client)), random_(seed) {
    for (int i = 0; i < 300; ++i) {
      const Tone tone(kUsualLengths[i % kUsualLengths.size()], int64_t{seed} * 300 + i);
      Samples samples = tone.samples();
      const Shape shape = {std::ssize(samples)};
      signals_.emplace_back(tone, Array(std::move(samples), shape));
    }
  }

  void Run(std::atomic<int64_t>& started, int64_t total) {
    while (started++ < total && !testing::Test::HasFailure()) {
      StartOne();
      if (std::ssize(pending_) >= kCallsAtOnce) CheckOldest();
    }
    while (!pending_.empty() && !testing::Test::HasFailure()) CheckOldest();
  }

 private:
  struct Pending {
    Call call;
    const Tone* tone;         // Null if the call must fail.
    Code excuse = Code::kOk;  // The error that it may give.
  };

  void StartOne() {
    const auto& [tone, samples] = signals_[random_() % signals_.size()];
    switch (random_() % 100) {
      case 0:
        return Expect(client_.Start(Fft{.axes = {7}}, samples), nullptr, Code::kInvalidArgument);
      case 1:
        return Expect(client_.Start(Chrestenson{.radix = 2, .phase = true}, std::vector{0, 9}),
                      nullptr, Code::kInvalidArgument);
      case 2:
        return Expect(
            client_.Start(Fft{}, samples, {.timeout = absl::Microseconds(random_() % 9000)}), &tone,
            Code::kDeadlineExceeded);
      case 3:
        Expect(client_.Start(Fft{}, samples), &tone, Code::kCancelled);
        return;
      case 4:
        return static_cast<void>(client_.Start(Fft{}, samples));
      case 5:
        return Expect(client_.Start(Fft{}, samples, {.keep = true}), &tone);
      case 6:
        return Expect(client_.Start(Chrestenson{.radix = 3}, Samples(10)), nullptr,
                      Code::kInvalidArgument);
      default:
        return Expect(client_.Start(Fft{}, samples), &tone);
    }
  }

  void Expect(Call call, const Tone* tone, Code excuse = Code::kOk) {
    pending_.push_back({std::move(call), tone, excuse});
    // Some way back, so that the cancel finds the call at any stage.
    const Pending& earlier = pending_[random_() % pending_.size()];
    if (earlier.excuse == Code::kCancelled) earlier.call.Cancel();
  }

  void CheckOldest() {
    const Pending oldest = std::move(pending_.front());
    pending_.pop_front();
    ASSERT_TRUE(oldest.call.WaitFor(absl::Minutes(1))) << "a call hangs";
    absl::StatusOr<Array> result = oldest.call.Wait();
    if (oldest.tone == nullptr || !result.ok()) {
      ASSERT_EQ(result.status().code(), oldest.excuse) << result.status();
      return;
    }
    if (result->resident()) result = client_.Download(*result);
    ASSERT_TRUE(oldest.tone->IsSpectrum(result));
  }

  Client client_;
  std::mt19937 random_;
  std::vector<std::pair<Tone, Array>> signals_;
  std::deque<Pending> pending_;
};

TEST(SoakTest, NoAnswerIsWrongNoCallHangsAndMemoryStaysLevel) {
  const ClientOptions patient = {.retry_for = absl::Seconds(30)};
  // A short lease, since a cut connection can lose the reply that names a resident array.
  ASSERT_OK_AND_ASSIGN(const Deployment soaked,
                       Deploy({"--max-queued", absl::StrCat(kQueueBytes), "--max-cached-plans",
                               "16", "--lease-seconds", "4"},
                              patient));
  const std::string& address = soaked.worker->address();
  const pid_t worker = soaked.worker->process().pid();
  const int64_t total = SoakCalls();
  std::atomic<int64_t> started = 0;
  const auto running = [&] { return started < total && !HasFailure(); };

  std::vector<std::jthread> threads;
  for (int seed = 0; seed < kCallers; ++seed) {
    ASSERT_OK_AND_ASSIGN(const Client client, Connect(address, patient));
    threads.emplace_back([&, client, seed] { SoakCaller(client, seed).Run(started, total); });
  }
  int new_sizes = 0;
  threads.emplace_back([&] {
    for (; running(); absl::SleepFor(absl::Milliseconds(20))) {
      ++new_sizes;
      // Now and then, one that is large enough to move in chunks.
      const Tone tone(new_sizes % 16 == 0 ? kMiB / 2 : 1100 + new_sizes, new_sizes);
      ASSERT_TRUE(tone.IsSpectrum(soaked.client.Run(Fft{}, tone.samples())));
    }
  });
  std::mt19937 random(1);
  int cuts = 0;
  int64_t warm_memory = 0;
  for (; running(); absl::SleepFor(absl::Milliseconds(100))) {
    cuts += CutAConnection(address, random) ? 1 : 0;
    if (started < total / 2 || warm_memory == 0) warm_memory = MemoryOf(worker);
  }
  threads.clear();

  EXPECT_GT(cuts, 0);
  EXPECT_TRUE(BecomesIdle(soaked.client));
  const int64_t memory = MemoryOf(worker);
  EXPECT_LT(memory, warm_memory + warm_memory / 10 + 96 * kMiB);
  std::cout << total << " calls, " << new_sizes << " new sizes, " << cuts << " cut connections; "
            << "the worker held " << warm_memory / kMiB << " MiB halfway and " << memory / kMiB
            << " MiB at the end\n";
}

}  // namespace
}  // namespace phasor::test
