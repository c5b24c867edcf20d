#include "bench/serving/callers.h"

#include <cstring>
#include <memory>
#include <numeric>

#include "base/status_macros.h"
#include "client/src/reply.h"
#include "client/src/rpc.h"
#include "grpcpp/create_channel.h"
#include "phasor/v1/compute.grpc.pb.h"

namespace phasor::bench {
namespace {

absl::StatusOr<Timing> TimingOfResult(const absl::StatusOr<Result>& result) {
  if (!result.ok()) return result.status();
  return result->timing();
}

}  // namespace

Fft WholeFft(const Array& input) {
  Fft fft = {.axes = std::vector<int>(input.shape().size())};
  std::iota(fft.axes.begin(), fft.axes.end(), 0);
  return fft;
}

Caller StockCaller(const std::string& address, const Array& input) {
  v1::FftRequest request;
  v1::Array& array = *request.add_inputs();
  array.set_dtype(v1::COMPLEX64);
  array.mutable_shape()->Add(input.shape().begin(), input.shape().end());
  array.set_data(static_cast<const char*>(input.data()), input.size_bytes());
  for (const int axis : WholeFft(input).axes) request.mutable_fft()->add_axes(axis);

  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  const auto channel =
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
  channel->WaitForConnected(std::chrono::system_clock::now() + std::chrono::seconds(5));
  const std::shared_ptr<v1::Compute::Stub> stub = v1::Compute::NewStub(channel);
  return [stub, request = std::move(request)]() -> absl::StatusOr<Timing> {
    grpc::ClientContext context;
    v1::Result result;
    PHASOR_RETURN_IF_ERROR(sdk::FromGrpc(stub->Fft(&context, request, &result)));
    return sdk::TimingOf(result.timing());
  };
}

Caller SdkCaller(const Client& client, const Array& input) {
  // As a view, which is what a caller with a vector gives.
  return [=, fft = WholeFft(input)] { return TimingOfResult(client.Run(fft, input.view())); };
}

absl::StatusOr<Caller> SharedCaller(const Client& client, const Array& input) {
  PHASOR_ASSIGN_OR_RETURN(Array in, client.AllocateShared(input.dtype(), input.shape()));
  PHASOR_ASSIGN_OR_RETURN(const Array out, client.AllocateShared(input.dtype(), input.shape()));
  std::memcpy(in.mutable_data(), input.data(), input.size_bytes());
  return
      [=, fft = WholeFft(input)] { return TimingOfResult(client.Run(fft, in, {.into = {out}})); };
}

}  // namespace phasor::bench
