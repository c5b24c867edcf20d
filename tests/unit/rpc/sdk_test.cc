// What the SDK makes of faults that only a server in this process can have to order.

#include <future>
#include <vector>

#include "phasor/client.h"
#include "server_test.h"

namespace phasor::rpc {
namespace {

using SdkTest = ServerTest;

TEST_F(SdkTest, CallsLostToAFatalErrorAreNotRetried) {
  Serve();
  ASSERT_OK_AND_ASSIGN(const Client client, Connect(server_->address()));
  const std::vector<float> signal = {1, 2};
  device_.launch_gate().Hold(2);
  auto blocking = std::async([&] { return client.Run(Fft{}, std::vector<float>(4)); });
  const phasor::Call started = client.Start(Fft{}, signal);
  device_.launch_gate().AwaitHeld();

  device_.Break();
  device_.launch_gate().Open();

  EXPECT_THAT(blocking.get(), FailsWith(StatusCode::kInternal, "has failed"));
  EXPECT_THAT(started.Wait(), FailsWith(StatusCode::kInternal, "has failed"));
}

TEST_F(SdkTest, ARefusedStreamLeavesASharedDestinationUsable) {
  options_.drain_seconds = 600;
  ASSERT_THAT(Serve().UploadBytes("keeps the worker up"), IsOk());
  ASSERT_OK_AND_ASSIGN(const Client client,
                       Connect(server_->address(), {.retry_for = absl::ZeroDuration()}));
  ASSERT_OK_AND_ASSIGN(const Array out, client.AllocateShared(DType::kComplex64, {2}));

  server_->Drain();

  for (int i = 0; i < 2; ++i) {
    EXPECT_THAT(client.Run(Fft{}, std::vector<float>(2), {.into = {out}}),
                FailsWith(StatusCode::kUnavailable, "shutting down"));
  }
}

}  // namespace
}  // namespace phasor::rpc
