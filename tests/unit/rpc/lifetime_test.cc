// Draining, fatal errors and metrics, and phasord itself.
#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <future>

#include "processes/worker_process.h"
#include "proto/address.h"
#include "rpc/health.h"
#include "runtime/file_descriptor.h"
#include "server_test.h"

namespace phasor::rpc {
namespace {

using testing::HasSubstr;

using LifetimeTest = ServerTest;

TEST_F(LifetimeTest, ADrainingWorkerFinishesItsCallsAndServesDownloadsButTakesNoNewWork) {
  options_.drain_seconds = 600;
  const Caller caller = Serve();
  ASSERT_OK_AND_ASSIGN(const std::string handle, caller.UploadBytes("abc"));
  device_.launch_gate().Hold(1);
  auto running = std::async([&] { return caller.Evaluate(Doubling({1})); });
  device_.launch_gate().AwaitHeld();

  server_->Drain();
  EXPECT_THAT(caller.Evaluate(Doubling({1})), FailsWith(StatusCode::kUnavailable, "shutting down"));
  EXPECT_THAT(caller.UploadBytes("abc"), FailsWith(StatusCode::kUnavailable, "shutting down"));
  EXPECT_TRUE(Eventually([&] { return !caller.SeesHealthy(); }));
  device_.launch_gate().Open();
  EXPECT_THAT(running.get(), IsOk());
  EXPECT_EQ(caller.Download(handle).value(), "abc");

  EXPECT_THAT(caller.Release(handle), IsOk());
  EXPECT_THAT(server_->Wait(), IsOk());
}

TEST_F(LifetimeTest, AWatcherHearsOfTheDrain) {
  const Caller caller = Serve();
  ASSERT_THAT(caller.UploadBytes("keeps the worker up"), IsOk());
  const auto context = caller.NewContext();
  const auto stub = grpc::health::v1::Health::NewStub(caller.channel);
  const auto watch = stub->Watch(context.get(), {});
  Health::Response response;
  ASSERT_TRUE(watch->Read(&response));
  EXPECT_EQ(response.status(), Health::Response::SERVING);

  server_->Drain();

  ASSERT_TRUE(watch->Read(&response));
  EXPECT_EQ(response.status(), Health::Response::NOT_SERVING);
}

TEST_F(LifetimeTest, TooManyWatchersAreTurnedAwayAndChecksGoOn) {
  const Caller caller = Serve();
  const auto stub = grpc::health::v1::Health::NewStub(caller.channel);
  std::vector<std::unique_ptr<grpc::ClientContext>> contexts;
  std::vector<std::unique_ptr<grpc::ClientReader<Health::Response>>> watches;
  for (Health::Response response; watches.empty() || watches.back()->Read(&response);) {
    ASSERT_LE(watches.size(), 32);
    watches.push_back(stub->Watch(contexts.emplace_back(caller.NewContext()).get(), {}));
  }

  EXPECT_EQ(watches.size(), 33);
  EXPECT_EQ(watches.back()->Finish().error_code(), grpc::UNIMPLEMENTED);
  EXPECT_TRUE(caller.SeesHealthy());
}

TEST_F(LifetimeTest, ASpinningThreadDoesNotHoldUpTheEnd) {
  options_.spin_seconds = 3600;
  ASSERT_THAT(Serve().Evaluate(Doubling({1})), IsOk());

  server_->Drain();

  EXPECT_THAT(server_->Wait(), IsOk());
}

TEST_F(LifetimeTest, ADrainEndsAtItsDeadline) {
  options_.drain_seconds = 0.05;
  ASSERT_THAT(Serve().UploadBytes("never released"), IsOk());
  server_->Drain();
  EXPECT_THAT(server_->Wait(), IsOk());
}

TEST_F(LifetimeTest, AFatalErrorFailsPendingCallsAndHealthAndStopsTheServer) {
  const Caller caller = Serve();
  device_.launch_gate().Hold(1);
  auto running = std::async([&] { return caller.Evaluate(Doubling({1})); });
  device_.launch_gate().AwaitHeld();
  device_.Break();
  device_.launch_gate().Open();
  EXPECT_THAT(running.get(), FailsWith(StatusCode::kInternal, "has failed"));
  EXPECT_THAT(server_->Wait(), FailsWith(StatusCode::kInternal, "has failed"));
  EXPECT_FALSE(caller.SeesHealthy());
}

TEST_F(LifetimeTest, AnIdleWorkerNoticesAFatalErrorToo) {
  Serve();
  device_.Break();
  EXPECT_EQ(server_->Wait().code(), StatusCode::kInternal);
}

std::string Scrape(const std::string& address) {
  const sockaddr_in where = {
      AF_INET, htons(wire::SplitHostPort(address)->port), {htonl(INADDR_LOOPBACK)}};
  const runtime::FileDescriptor http(socket(AF_INET, SOCK_STREAM, 0));
  EXPECT_EQ(connect(http.get(), reinterpret_cast<const sockaddr*>(&where), sizeof(where)), 0);
  const std::string request = "GET /metrics HTTP/1.0\r\n\r\n";
  send(http.get(), request.data(), request.size(), MSG_NOSIGNAL);
  std::string page;
  std::array<char, 4096> buffer;
  for (ssize_t count; (count = recv(http.get(), buffer.data(), buffer.size(), 0)) > 0;) {
    page.append(buffer.data(), count);
  }
  return page;
}

using MetricsTest = ServerTest;

TEST_F(MetricsTest, CountCallsFailuresBatchesMemoryAndCacheHits) {
  options_.metrics_listen = "127.0.0.1:0";
  const Caller caller = Serve();
  for (int i = 0; i < 3; ++i) ASSERT_THAT(caller.Evaluate(Doubling({1})), IsOk());
  ASSERT_FALSE(caller.Evaluate({}).ok());
  ASSERT_THAT(caller.UploadBytes("abcde"), IsOk());

  const std::string page = Scrape(server_->metrics_address());
  for (const std::string line :
       {R"(calls_total{operation="Evaluate",code="OK"} 3)",
        R"(calls_total{operation="Evaluate",code="INVALID_ARGUMENT"} 1)",
        R"(cache_lookups_total{cache="plans",result="hit"} 2)", R"(batch_size_bucket{le="1"} 3)",
        "queue_depth 0", "resident_bytes 5"}) {
    EXPECT_THAT(page, HasSubstr("\nphasor_" + line + "\n"));
  }
  EXPECT_THAT(page, HasSubstr(R"(phasor_stage_seconds_total{stage="compute"})"));
}

TEST_F(MetricsTest, TwoWorkersWithDefaultFlagsBothStartButAChosenPortIsNotShared) {
  options_.metrics_listen = "";
  Serve();
  EXPECT_THAT(server_->metrics_address(), testing::StartsWith("127.0.0.1:"));
  ASSERT_OK_AND_ASSIGN(const auto second, Server::Start(device_, options_));
  EXPECT_NE(second->metrics_address(), server_->metrics_address());

  options_.metrics_listen = server_->metrics_address();
  EXPECT_THAT(Server::Start(device_, options_),
              FailsWith(StatusCode::kFailedPrecondition, "--metrics-listen"));
}

TEST(PhasordTest, ExitsWithZeroOnSigterm) {
  ASSERT_OK_AND_ASSIGN(const auto worker, test::WorkerProcess::Start());
  EXPECT_TRUE(Caller(worker->address()).SeesHealthy());
  worker->process().Signal(SIGTERM);
  EXPECT_EQ(worker->process().Wait(), 0);
  EXPECT_THAT(worker->Log(), HasSubstr("event=draining"));
}

TEST(PhasordTest, ASecondSignalCutsTheDrainShort) {
  ASSERT_OK_AND_ASSIGN(const auto worker, test::WorkerProcess::Start({"--drain-seconds", "3600",
                                                                      "--lease-seconds", "3600"}));
  const Caller caller(worker->address());
  ASSERT_THAT(caller.UploadBytes("never released"), IsOk());
  worker->process().Signal(SIGTERM);
  ASSERT_TRUE(Eventually([&] { return !caller.SeesHealthy(); }));

  worker->process().Signal(SIGINT);

  EXPECT_EQ(worker->process().Wait(), 0);
}

TEST(PhasordTest, AFlagOverridesItsVariableAndABadVariableIsAnError) {
  setenv("PHASORD_MEMORY_BUDGET", "1.5MiB", 1);
  const auto from_variable = test::WorkerProcess::Start();
  const auto from_flag = test::WorkerProcess::Start({"--memory-budget", "64m"});
  setenv("PHASORD_MEMORY_BUDGET", "plenty", 1);
  const auto mistaken = test::WorkerProcess::Start();
  unsetenv("PHASORD_MEMORY_BUDGET");

  EXPECT_EQ(Caller(from_variable.value()->address()).Info().memory_budget_bytes(), 1536 * kKiB);
  EXPECT_EQ(Caller(from_flag.value()->address()).Info().memory_budget_bytes(), 64 * kMiB);
  EXPECT_THAT(mistaken.status().ToString(), HasSubstr("plenty is no size"));
}

}  // namespace
}  // namespace phasor::rpc
