// Unary calls, Exchange and Multislice.
#include <complex>
#include <future>
#include <map>
#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "server_test.h"

namespace phasor::rpc {
namespace {

using Stub = v1::Compute::Stub;
using testing::ElementsAre;

using UnaryTest = ServerTest;

TEST_F(UnaryTest, AReplyHasItsOutputsAndItsTiming) {
  ASSERT_OK_AND_ASSIGN(const v1::Result result, Serve().Evaluate(Doubling({1, 2, 3})));
  EXPECT_EQ(result.outputs(0).name(), "output");
  EXPECT_EQ(result.outputs(0).dtype(), v1::FLOAT64);
  EXPECT_THAT(result.outputs(0).shape(), ElementsAre(3));
  EXPECT_THAT(ValuesOf<double>(result.outputs(0).data()), ElementsAre(2, 4, 6));
  EXPECT_EQ(result.timing().batch_size(), 1);
  EXPECT_GT(result.timing().compute_us(), 0);
}

TEST_F(UnaryTest, NumbersComeBackAsNumbersAndTheOperationMayBeLeftOut) {
  const auto request = FromText<v1::FftRequest>("inputs {numbers {real: [1, 2] imag: [0, 1]}}");
  ASSERT_OK_AND_ASSIGN(const v1::Result result, Serve().Unary(&Stub::Fft, request));
  EXPECT_THAT(result.outputs(0).numbers().real(), ElementsAre(3, -1));
  EXPECT_THAT(result.outputs(0).numbers().imag(), ElementsAre(1, -1));
}

TEST_F(UnaryTest, IntegersThatADoubleCannotHoldComeBackAsData) {
  ASSERT_OK_AND_ASSIGN(const v1::Result result, Serve().Evaluate(FromText<v1::EvaluateRequest>(R"(
      inputs {name: 'x' dtype: INT64 numbers {real: 2147483649}} evaluate {formula: 'x*x'})")));
  EXPECT_THAT(ValuesOf<int64_t>(result.outputs(0).data()), ElementsAre(4611686022722355201));
}

TEST_F(UnaryTest, BadArraysAreRefusedByFieldAndTheWorkerCarriesOn) {
  const Caller caller = Serve();
  const std::map<std::string, std::string> cases = {
      {"inputs {dtype: FLOAT32 shape: 2 data: 'abc'}", "inputs[0].data has 3 bytes"},
      {"inputs {dtype: FLOAT32 shape: 2}", "inputs[0].data has 0 bytes"},
      {"inputs {shape: 1 data: 'a'}", "inputs[0].dtype"},
      {"inputs {dtype: UINT8 shape: -1}", "inputs[0].shape"},
      {"inputs {shape: 3 numbers {real: [1, 2]}}", "numbers.real has 2 values"},
      {"inputs {numbers {real: [1, 2] imag: 1}}", "numbers.imag has 1 values"},
      {"inputs {dtype: FLOAT64 numbers {real: 1 imag: 1}}", "use a complex dtype"},
      {"inputs {dtype: UINT8 numbers {real: [1, 256]}}", "numbers.real[1] is 256"},
      {"inputs {dtype: INT32 numbers {real: [1, 0.5]}}", "numbers.real[1] is 0.5"},
      {"inputs {numbers {real: [1, 2]}} delivery {destinations {} destinations {}}", "at most 1"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(caller.Unary(&Stub::Fft, FromText<v1::FftRequest>(text)),
                FailsWith(StatusCode::kInvalidArgument, message));
  }
  EXPECT_THAT(caller.Raw("/phasor.v1.Compute/Fft", "\xff\xff"),
              FailsWith(StatusCode::kInvalidArgument, "not a valid"));
  EXPECT_THAT(caller.Raw("/phasor.v1.Compute/Fft", Doubling({1}).SerializeAsString()),
              FailsWith(StatusCode::kInvalidArgument, "evaluate is set in a request to Fft"));
  EXPECT_THAT(caller.Evaluate(Doubling({1})), IsOk());
}

TEST_F(UnaryTest, MangledRequestsGetAnAnswerAndLeaveNothingBehind) {
  options_.limits.memory_bytes = 4 * kMiB;
  const Caller caller = Serve();
  const std::string sound = FromText<v1::FftRequest>(R"(
      inputs {dtype: INT32 shape: [2, 2] numbers {real: [1, 2, 3, 4]}}
      delivery {keep_above_bytes: 100000000} fft {axes: [0, 1] lengths: [3, 4] real: true})")
                                .SerializeAsString();
  std::mt19937 random(7);
  for (int i = 0; i < 1500; ++i) {
    std::string bytes = sound;
    for (int edits = 1 + i % 3; edits > 0; --edits) bytes[random() % bytes.size()] = random();
    EXPECT_THAT(caller.Raw("/phasor.v1.Compute/Fft", bytes).code(),
                testing::AnyOf(StatusCode::kOk, StatusCode::kInvalidArgument, StatusCode::kNotFound,
                               StatusCode::kResourceExhausted));
  }
  EXPECT_TRUE(Eventually([&] {
    const v1::Info info = caller.Info();
    return info.memory_used_bytes() == info.resident_bytes();
  }));
}

TEST_F(UnaryTest, RequestsAndRepliesPastTheLimitsAreRefused) {
  options_.message_bytes = 8 * kMiB;
  const Caller caller = Serve();
  EXPECT_EQ(caller.Evaluate(Doubling(std::vector<double>(kMiB + 1))).status().code(),
            StatusCode::kResourceExhausted);
  const auto padded =
      FromText<v1::FftRequest>("inputs {numbers {real: [1, 2]}} fft {lengths: 1048576}");
  EXPECT_THAT(caller.Unary(&Stub::Fft, padded),
              FailsWith(StatusCode::kResourceExhausted, "set delivery.keep"));

  std::string empty_inputs(6 * kMiB, '\0');
  for (size_t i = 0; i < empty_inputs.size(); i += 2) empty_inputs[i] = '\x0a';
  EXPECT_THAT(caller.Raw("/phasor.v1.Compute/Fft", empty_inputs),
              FailsWith(StatusCode::kResourceExhausted, "beside its `data`"));
}

TEST_F(UnaryTest, ACompressedRequestIsRefused) {
  const Caller caller = Serve();
  const auto context = caller.NewContext();
  context->set_compression_algorithm(GRPC_COMPRESS_GZIP);
  v1::Result result;
  EXPECT_EQ(caller.stub->Evaluate(context.get(), Doubling(std::vector<double>(999)), &result)
                .error_code(),
            grpc::UNIMPLEMENTED);
}

TEST_F(UnaryTest, CallersOfMixedShapesShareLaunchesButNotValues) {
  const Caller caller = Serve();
  std::atomic<int> largest_batch = 0;
  const auto call = [&](double own) {
    const auto length = 1 + static_cast<size_t>(own) % 2;
    for (int i = 0; i < 50 || (largest_batch < 2 && i < 50'000); ++i) {
      ASSERT_OK_AND_ASSIGN(const auto result, caller.Evaluate(Doubling(std::vector(length, own))));
      ASSERT_EQ(ValuesOf<double>(result.outputs(0).data()), std::vector(length, 2 * own));
      if (result.timing().batch_size() > 1) largest_batch = result.timing().batch_size();
    }
  };
  std::vector<std::jthread> callers(32);
  for (int i = 0; i < 32; ++i) callers[i] = std::jthread(call, i);
  callers.clear();
  EXPECT_GT(largest_batch, 1);
}

TEST_F(UnaryTest, TheNumberOfOpenCallsIsLimited) {
  options_.limits.open_rpcs = 1;
  const Caller caller = Serve();
  device_.launch_gate().Hold(1);
  auto first = std::async([&] { return caller.Evaluate(Doubling({1})); });
  device_.launch_gate().AwaitHeld();
  EXPECT_THAT(caller.Evaluate(Doubling({1})), FailsWith(StatusCode::kUnavailable, "--max-streams"));
  device_.launch_gate().Open();
  EXPECT_THAT(first.get(), IsOk());
}

class ExchangeTest : public ServerTest {
 protected:
  using Answers = std::map<uint64_t, v1::ExchangeResponse::Entry>;

  static v1::ExchangeRequest::Entry& Add(v1::ExchangeRequest& request, uint64_t id, v1::Call call) {
    v1::ExchangeRequest::Entry& entry = *request.add_calls();
    entry.set_id(id);
    *entry.mutable_call() = std::move(call);
    return entry;
  }

  Answers Read(size_t count) {
    Answers answers;
    for (v1::ExchangeResponse response; answers.size() < count && stream_->Read(&response);) {
      for (const auto& answer : response.answers()) answers[answer.id()] = answer;
    }
    return answers;
  }

  Caller caller_ = Serve();
  std::unique_ptr<grpc::ClientContext> context_ = caller_.NewContext();
  std::unique_ptr<grpc::ClientReaderWriter<v1::ExchangeRequest, v1::ExchangeResponse>> stream_ =
      caller_.stub->Exchange(context_.get());
};

TEST_F(ExchangeTest, EachCallHasItsOwnResultErrorDeadlineAndCancellation) {
  v1::ExchangeRequest request;
  Add(request, 1, Doubling<v1::Call>({1, 2}));
  Add(request, 2, FromText<v1::Call>("inputs {dtype: UINT8 data: 'too long'} fft {}"));
  Add(request, 3, Doubling<v1::Call>({3, 4})).set_timeout_us(1);
  Add(request, 4, Doubling<v1::Call>({5, 6}));
  Add(request, 5, Doubling<v1::Call>({7, 8}));
  request.add_cancel(4);
  request.add_cancel(99);
  stream_->WriteLast(request, {});

  Answers answers = Read(6);
  ASSERT_EQ(answers.size(), 5);
  EXPECT_THAT(ValuesOf<double>(answers[1].result().outputs(0).data()), ElementsAre(2, 4));
  EXPECT_EQ(answers[2].code(), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(answers[3].code(), grpc::DEADLINE_EXCEEDED);
  EXPECT_EQ(answers[4].code(), grpc::CANCELLED);
  EXPECT_THAT(ValuesOf<double>(answers[5].result().outputs(0).data()), ElementsAre(14, 16));
  EXPECT_TRUE(stream_->Finish().ok());
}

TEST_F(ExchangeTest, ACallerFarAheadOfTheWorkerGetsEveryAnswerInMessagesThatItCanTake) {
  constexpr int kCalls = 6000;
  const std::jthread writer([&] {
    const auto call = Doubling<v1::Call>(std::vector<double>(1024, 1));
    for (int id = 0; id < kCalls;) {
      v1::ExchangeRequest request;
      for (int i = 0; i < 1000; ++i) Add(request, id++, call);
      stream_->Write(request);
    }
  });
  const Answers answers = Read(kCalls);
  EXPECT_EQ(answers.size(), kCalls);
  const std::string twos = BytesOf(std::vector<double>(1024, 2));
  for (const auto& [id, answer] : answers) ASSERT_TRUE(answer.result().outputs(0).data() == twos);
}

TEST_F(ExchangeTest, AnIdThatIsStillInUseEndsTheStream) {
  v1::ExchangeRequest request;
  for (int i = 0; i < 2; ++i) Add(request, 7, Doubling<v1::Call>({1}));
  stream_->Write(request);
  EXPECT_THAT(FromGrpc(stream_->Finish()), FailsWith(StatusCode::kInvalidArgument, "id is 7"));
}

TEST_F(ExchangeTest, ADrainingWorkerAnswersWhatItTookAndThenEndsTheStream) {
  v1::ExchangeRequest request;
  Add(request, 1, Doubling<v1::Call>({1}));
  device_.launch_gate().Hold(1);
  stream_->Write(request);
  device_.launch_gate().AwaitHeld();
  server_->Drain();
  device_.launch_gate().Open();

  EXPECT_TRUE(Read(2).at(1).has_result());
  EXPECT_EQ(stream_->Finish().error_code(), grpc::UNAVAILABLE);
}

using CrowdedExchangeTest = ServerTest;

TEST_F(CrowdedExchangeTest, ACancelIsHeardWhileItsCallsCrowdTheQueue) {
  options_.limits.queued_bytes = 32 * kKiB;  // Two calls.
  options_.limits.lease_seconds = 0.1;       // Hastens the worker's rounds of tidying.
  const Caller caller = Serve();
  const auto context = caller.NewContext();
  const auto stream = caller.stub->Exchange(context.get());
  v1::ExchangeRequest request;
  *request.add_calls()->mutable_call() = Doubling<v1::Call>({1});
  device_.compile_gate().Hold(1);
  stream->Write(request);
  device_.compile_gate().AwaitHeld();
  request.mutable_calls(0)->set_id(1);
  stream->Write(request);

  stream->Write(FromText<v1::ExchangeRequest>("cancel: 0"));

  v1::ExchangeResponse response;
  const bool answered = stream->Read(&response);
  device_.compile_gate().Open();
  ASSERT_TRUE(answered);
  EXPECT_EQ(response.answers(0).code(), grpc::CANCELLED);
}

class MultisliceTest : public ServerTest {
 protected:
  static constexpr int64_t kWaveBytes = 32 * 32 * 8;

  MultisliceTest() { options_.limits.memory_bytes = 8 * kMiB; }

  // A flat probe through no potential, so that every exit wave is all ones.
  static v1::MultisliceRequest Scan(int positions) {
    auto request = FromText<v1::MultisliceRequest>(
        absl::StrCat("inputs {name: 'potential' dtype: FLOAT32 shape: [2, 32, 32]}"
                     "inputs {name: 'wave' dtype: COMPLEX64 shape: [32, 32]}"
                     "multislice {sampling: 1 wavelength: 0.1 sigma: 1 thickness: 1 waves: true}"
                     "inputs {name: 'positions' dtype: FLOAT64 shape: [",
                     positions, ", 2]}"));
    request.mutable_inputs(0)->set_data(BytesOf(std::vector<float>(2 * 32 * 32)));
    request.mutable_inputs(1)->set_data(BytesOf(std::vector<std::complex<float>>(32 * 32, 1)));
    request.mutable_inputs(2)->set_data(BytesOf(std::vector<double>(2 * positions)));
    return request;
  }
};

TEST_F(MultisliceTest, AScanLargerThanTheBudgetStreamsItsResultsAndProgress) {
  constexpr int kPositions = 1201;
  const Caller caller = Serve();
  const auto context = caller.NewContext();
  const auto stream = caller.stub->Multislice(context.get(), Scan(kPositions));
  v1::MultisliceResponse message;
  ASSERT_TRUE(stream->Read(&message));
  EXPECT_THAT(message.result().outputs(0).shape(), ElementsAre(kPositions, 32, 32));

  int64_t bytes = 0;
  std::vector<double> progress;
  for (v1::MultisliceResponse next; stream->Read(&next); message = next) {
    progress.push_back(next.progress());
    if (!next.has_chunk()) continue;
    ASSERT_EQ(next.chunk().offset(), bytes);
    ASSERT_NEAR(ValuesOf<std::complex<float>>(next.chunk().data()).back().real(), 1, 1e-5);
    bytes += std::ssize(next.chunk().data());
  }
  ASSERT_THAT(FromGrpc(stream->Finish()), IsOk());
  EXPECT_EQ(bytes, kPositions * kWaveBytes);
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_LT(progress.front(), 0.5);
  EXPECT_EQ(message.progress(), 1);
  EXPECT_GT(message.result().timing().compute_us(), 0);
}

TEST_F(MultisliceTest, AKeptResultHasItsHandleInTheLastMessage) {
  const Caller caller = Serve();
  v1::MultisliceRequest request = Scan(201);
  request.mutable_delivery()->set_keep(true);
  const auto context = caller.NewContext();
  const auto stream = caller.stub->Multislice(context.get(), request);
  v1::MultisliceResponse last;
  for (v1::MultisliceResponse next; stream->Read(&next); last = next)
    EXPECT_FALSE(next.has_chunk());
  ASSERT_THAT(FromGrpc(stream->Finish()), IsOk());
  ASSERT_OK_AND_ASSIGN(const std::string bytes, caller.Download(last.result().outputs(0).handle()));
  EXPECT_EQ(bytes.size(), 201 * kWaveBytes);
  EXPECT_NEAR(ValuesOf<std::complex<float>>(bytes).back().real(), 1, 1e-5);
}

TEST_F(MultisliceTest, ACancelledScanLetsSmallCallsThroughAndStopsAtOnce) {
  const Caller caller = Serve();
  const auto context = caller.NewContext();
  device_.launch_gate().Hold(1);
  const auto stream = caller.stub->Multislice(context.get(), Scan(100'000));
  device_.launch_gate().AwaitHeld();
  EXPECT_THAT(caller.Evaluate(Doubling({1})), IsOk());

  context->TryCancel();
  EXPECT_EQ(stream->Finish().error_code(), grpc::CANCELLED);
  device_.launch_gate().Open();
  EXPECT_TRUE(Eventually([&] { return caller.Info().memory_used_bytes() == 0; }));
  EXPECT_LT(device_.launches(), 100);
}

TEST_F(MultisliceTest, AScanWaitsForItsReaderAndIsCancelledIfNoneComes) {
  options_.stall_seconds = 0.2;
  const Caller idler = Serve();
  const auto context = idler.NewContext();
  const auto stream = idler.stub->Multislice(context.get(), Scan(100'000));
  const Caller watcher(server_->address());
  EXPECT_TRUE(Eventually([&] { return device_.launches() > 0; }));
  EXPECT_TRUE(Eventually([&] { return watcher.Info().memory_used_bytes() == 0; }));
  int64_t bytes = 0;
  for (v1::MultisliceResponse next; stream->Read(&next);) bytes += next.chunk().data().size();
  EXPECT_EQ(stream->Finish().error_code(), grpc::CANCELLED);
  EXPECT_LT(bytes, 100'000 * kWaveBytes / 4);
}

}  // namespace
}  // namespace phasor::rpc
