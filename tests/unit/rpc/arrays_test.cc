// Resident arrays and shared memory.
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <future>

#include "runtime/file_descriptor.h"
#include "server_test.h"

namespace phasor::rpc {
namespace {

using runtime::FileDescriptor;
using testing::ElementsAre;

v1::UploadRequest Part(const std::string& text) { return FromText<v1::UploadRequest>(text); }

using ResidentTest = ServerTest;

TEST_F(ResidentTest, AnArrayPastAStockClientsMessageLimitMakesTheRoundTrip) {
  const Caller caller = Serve();
  const std::string bytes = Pattern(9 * kMiB + 5);
  ASSERT_OK_AND_ASSIGN(const std::string handle, caller.UploadBytes(bytes));
  EXPECT_EQ(caller.Info().resident_bytes(), bytes.size());
  EXPECT_TRUE(caller.Download(handle).value() == bytes);
  EXPECT_EQ(caller.Download(handle, kMiB - 1, 3).value(), bytes.substr(kMiB - 1, 3));
  EXPECT_THAT(caller.Download(handle, bytes.size(), 1),
              FailsWith(StatusCode::kInvalidArgument, "inside the array"));

  ASSERT_THAT(caller.Release(handle), IsOk());
  EXPECT_EQ(caller.Info().resident_bytes(), 0);
  EXPECT_THAT(caller.Download(handle), FailsWith(StatusCode::kNotFound, "released"));
}

TEST_F(ResidentTest, AnEmptyArrayMakesTheRoundTrip) {
  const Caller caller = Serve();
  EXPECT_EQ(caller.Download(caller.UploadBytes("").value()).value(), "");
}

TEST_F(ResidentTest, AnArrayCanBeReadOnlyOnceAllStreamsHaveFilledIt) {
  const Caller caller = Serve();
  ASSERT_OK_AND_ASSIGN(
      const std::string handle,
      caller.Upload({Part("dtype: UINT8 shape: 4 partial: true chunk {offset: 2 data: 'cd'}")}));
  EXPECT_THAT(caller.Download(handle), FailsWith(StatusCode::kFailedPrecondition, "lacks 2 bytes"));

  const v1::UploadRequest rest = Part("handle: '" + handle + "' chunk {data: 'ab'}");
  ASSERT_THAT(caller.Upload({rest}), IsOk());
  EXPECT_THAT(caller.Upload({rest}), FailsWith(StatusCode::kInvalidArgument, "already written"));
  EXPECT_EQ(caller.Download(handle).value(), "abcd");
}

TEST_F(ResidentTest, ABadUploadLeavesNothing) {
  const Caller caller = Serve();
  const v1::UploadRequest half = Part("dtype: UINT8 shape: 4 chunk {data: 'ab'}");
  EXPECT_THAT(caller.Upload({}), FailsWith(StatusCode::kInvalidArgument, "no message"));
  EXPECT_THAT(caller.Upload({half}), FailsWith(StatusCode::kInvalidArgument, "2 of the array's 4"));
  EXPECT_THAT(caller.Upload({half, half}), FailsWith(StatusCode::kInvalidArgument, "already"));
  EXPECT_THAT(caller.Upload({half, Part("chunk {offset: 9223372036854775807 data: 'cd'}")}),
              FailsWith(StatusCode::kInvalidArgument, "inside the array"));
  EXPECT_THAT(caller.Upload({Part("dtype: UINT8 shape: [1048576, 1048576]")}),
              FailsWith(StatusCode::kResourceExhausted, "--memory-budget"));
  EXPECT_EQ(caller.Info().resident_bytes(), 0);
}

TEST_F(ResidentTest, ACancelledOrStalledUploadLeavesNothing) {
  options_.stall_seconds = 1;
  const Caller caller = Serve();
  for (const bool cancel : {true, false}) {
    const auto context = caller.NewContext();
    v1::Array array;
    const auto stream = caller.stub->Upload(context.get(), &array);
    stream->Write(Part("dtype: UINT8 shape: 4 partial: true"));
    ASSERT_TRUE(Eventually([&] { return caller.Info().resident_bytes() == 4; }));
    if (cancel) context->TryCancel();
    EXPECT_EQ(stream->Finish().error_code(), grpc::CANCELLED);
    EXPECT_TRUE(Eventually([&] { return caller.Info().resident_bytes() == 0; }));
  }
}

TEST_F(ResidentTest, AKeptOutputIsAnInputEvenIfReleasedInMidCall) {
  const Caller caller = Serve();
  v1::EvaluateRequest request = Doubling({1, 2});
  request.mutable_delivery()->set_keep_above_bytes(15);
  const std::string handle = caller.Evaluate(request).value().outputs(0).handle();

  request = Doubling({0, 0, 0});
  request.mutable_inputs(0)->set_handle(handle);
  EXPECT_THAT(caller.Evaluate(request), FailsWith(StatusCode::kInvalidArgument, "contradicts"));
  request.mutable_inputs(0)->clear_shape();
  device_.launch_gate().Hold(1);
  auto result = std::async([&] { return caller.Evaluate(request); });
  device_.launch_gate().AwaitHeld();
  ASSERT_THAT(caller.Release(handle), IsOk());
  device_.launch_gate().Open();
  EXPECT_THAT(ValuesOf<double>(result.get().value().outputs(0).data()), ElementsAre(4, 8));
  EXPECT_EQ(caller.Info().resident_bytes(), 0);
}

TEST_F(ResidentTest, AVanishedCallersArrayExpires) {
  options_.limits.lease_seconds = 0.05;
  const Caller caller = Serve();
  v1::RenewRequest renew;
  renew.add_handles(caller.UploadBytes("abc").value());
  EXPECT_TRUE(Eventually([&] { return caller.Info().resident_bytes() == 0; }));
  EXPECT_THAT(caller.Unary(&v1::Compute::Stub::Renew, renew).value().unknown(),
              ElementsAre(renew.handles(0)));
}

TEST_F(ResidentTest, AHandleFromBeforeARestartSaysSo) {
  const std::string handle = Serve().UploadBytes("abc").value();
  EXPECT_THAT(Serve().Download(handle), FailsWith(StatusCode::kNotFound, "before it restarted"));
}

TEST_F(ResidentTest, AnUnreadReplyCountsAgainstTheBudgetUntilItTimesOut) {
  options_.stall_seconds = 0.5;
  const Caller idler = Serve();
  const Caller watcher(server_->address());
  ASSERT_THAT(idler.Evaluate(Doubling({1})), IsOk());
  const auto request = FromText<v1::GeneratePropagatorRequest>(
      "generate_propagator {shape: [2048, 2048] optics {sampling: 1 wavelength: 1 distance: 1}}");
  const auto context = idler.NewContext();
  grpc::CompletionQueue queue;
  const auto call = idler.stub->AsyncGeneratePropagator(context.get(), request, &queue);
  v1::Result result;
  grpc::Status status;
  void* tag = &status;
  bool ok = false;
  call->ReadInitialMetadata(tag);  // Sends the request, and asks for no reply yet.
  EXPECT_TRUE(Eventually([&] { return watcher.Info().memory_used_bytes() == 32 * kMiB; }));
  EXPECT_TRUE(Eventually([&] { return watcher.Info().memory_used_bytes() == 0; }));
  queue.Next(&tag, &ok);
  call->Finish(&result, &status, tag);
  queue.Next(&tag, &ok);
  EXPECT_FALSE(status.ok());
}

class RegionTest : public ServerTest {
 protected:
  static constexpr int64_t kSize = 4096;

  struct Fetched {
    FileDescriptor connection;
    FileDescriptor file;
  };

  Fetched Fetch(const std::string& ticket) const {
    Fetched fetched = {FileDescriptor(socket(AF_UNIX, SOCK_STREAM, 0))};
    sockaddr_un address = {.sun_family = AF_UNIX};
    const socklen_t length = 3 + region_.socket().copy(address.sun_path + 1, 100);
    EXPECT_EQ(connect(fetched.connection.get(), reinterpret_cast<sockaddr*>(&address), length), 0);
    EXPECT_EQ(send(fetched.connection.get(), ticket.data(), ticket.size(), 0), ticket.size());

    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control = {};
    char byte = 0;
    iovec data = {&byte, 1};
    msghdr message = {nullptr, 0, &data, 1, control.data(), control.size()};
    if (recvmsg(fetched.connection.get(), &message, 0) == 1) {
      fetched.file = FileDescriptor(*reinterpret_cast<int*>(CMSG_DATA(CMSG_FIRSTHDR(&message))));
    }
    return fetched;
  }

  // Doubles the two values at `from` into the `room` bytes at 64.
  v1::EvaluateRequest InRegion(int64_t from, int64_t room = 100) const {
    const std::string range = "shared {region: '" + region_.name() + "' offset: ";
    return FromText<v1::EvaluateRequest>(
        "evaluate {formula: '2*x'} inputs {name: 'x' dtype: FLOAT64 shape: 2 " + range +
        std::to_string(from) + " size: 16}} delivery {destinations {" + range +
        "64 size: " + std::to_string(room) + "}}}");
  }

  Caller caller_ = Serve();
  v1::Region region_ =
      caller_
          .Unary(&v1::Compute::Stub::CreateRegion, FromText<v1::CreateRegionRequest>("size: 4096"))
          .value();
};

TEST_F(RegionTest, ACallReadsAndWritesOnlyItsRanges) {
  const Fetched fetched = Fetch(region_.ticket());
  const std::array<double, 2> input = {1, 2};
  ASSERT_EQ(pwrite(fetched.file.get(), input.data(), sizeof(input), 8), sizeof(input));
  ASSERT_OK_AND_ASSIGN(const v1::Result result, caller_.Evaluate(InRegion(8)));
  EXPECT_EQ(result.outputs(0).shared().size(), 16);
  std::array<double, 4> around = {};
  ASSERT_EQ(pread(fetched.file.get(), around.data(), sizeof(around), 56), sizeof(around));
  EXPECT_THAT(around, ElementsAre(0, 2, 4, 0));
}

TEST_F(RegionTest, RangesThatDoNotFitAreRefused) {
  for (const int64_t offset : {kSize - 15, int64_t{-1}, INT64_MAX}) {
    EXPECT_THAT(caller_.Evaluate(InRegion(offset)),
                FailsWith(StatusCode::kInvalidArgument, "inputs[0].shared.offset"));
  }
  EXPECT_THAT(caller_.Evaluate(InRegion(0, 15)),
              FailsWith(StatusCode::kInvalidArgument, "needs 16"));
}

TEST_F(RegionTest, OnlyTheTicketFetchesTheMemoryAndOnlyOnce) {
  EXPECT_FALSE(Fetch(std::string(region_.ticket().size(), '0')).file.valid());
  const Fetched first = Fetch(region_.ticket());
  EXPECT_TRUE(first.file.valid());
  EXPECT_FALSE(Fetch(region_.ticket()).file.valid());
}

TEST_F(RegionTest, ARegionGoesWithItsOwnerButNotBeforeTheDeviceIsDone) {
  Fetched fetched = Fetch(region_.ticket());
  device_.launch_gate().Hold(1);
  auto result = std::async([&] { return caller_.Evaluate(InRegion(0)); });
  device_.launch_gate().AwaitHeld();
  fetched = {};
  EXPECT_TRUE(
      Eventually([&] { return absl::IsNotFound(caller_.Evaluate(InRegion(-1)).status()); }));
  EXPECT_EQ(device_.registered_bytes(), kSize);
  device_.launch_gate().Open();
  EXPECT_THAT(result.get(), IsOk());
  EXPECT_TRUE(Eventually([&] { return caller_.Info().resident_bytes() == 0; }));
}

}  // namespace
}  // namespace phasor::rpc
