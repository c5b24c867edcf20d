#include "client/src/rpc.h"

#include "base/status_macros.h"
#include "grpcpp/generic/generic_stub.h"

namespace phasor::sdk {

std::string MethodPath(const std::string& method) { return "/phasor.v1.Compute/" + method; }

absl::Status FromGrpc(const grpc::Status& status) {
  // A worker that shuts down cancels the calls it still has.
  if (status.error_code() == grpc::CANCELLED) {
    return absl::UnavailableError("the worker dropped the call");
  }
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

Rpc::Rpc(Route& route, int lane, Watch& watch, absl::Time deadline)
    : channel_(route.channel(lane)), watch_(watch) {
  route.dialer().Authorize(context_);
  if (deadline != absl::InfiniteFuture()) context_.set_deadline(absl::ToChronoTime(deadline));
}

std::optional<Rpc::Event> Rpc::Poll(Watch& watch) {
  for (Event event; watch.Check().ok();) {
    if (queue_.AsyncNext(&event.tag, &event.ok, absl::ToChronoTime(watch.NextCheck())) ==
        grpc::CompletionQueue::GOT_EVENT) {
      return event;
    }
  }
  return std::nullopt;
}

Rpc::Event Rpc::Await(Watch& watch) {
  if (const std::optional<Event> event = Poll(watch)) return *event;
  context_.TryCancel();
  Event event;
  queue_.Next(&event.tag, &event.ok);
  return event;
}

absl::Status Rpc::Outcome(const grpc::Status& status) {
  if (status.ok()) return absl::OkStatus();
  PHASOR_RETURN_IF_ERROR(watch_.Check());
  return FromGrpc(status);
}

absl::StatusOr<grpc::ByteBuffer> UnaryRpc::Call(const std::string& method,
                                                const grpc::ByteBuffer& request) {
  const std::string path = MethodPath(method);
  const auto call = grpc::GenericStub(channel_).PrepareUnaryCall(&context_, path, request, &queue_);
  grpc::ByteBuffer response;
  grpc::Status status;
  call->StartCall();
  call->Finish(&response, &status, this);
  Await(watch_);
  PHASOR_RETURN_IF_ERROR(Outcome(status));
  return response;
}

absl::Status UnaryRpc::Call(const std::string& method, const google::protobuf::MessageLite& request,
                            google::protobuf::MessageLite& response) {
  PHASOR_ASSIGN_OR_RETURN(const grpc::ByteBuffer reply, Call(method, Serialize(request)));
  return Parse(reply, response);
}

StreamRpc::StreamRpc(Route& route, int lane, const std::string& method, Watch& watch,
                     absl::Time deadline)
    : Rpc(route, lane, watch, deadline),
      stream_(grpc::GenericStub(channel_).PrepareCall(&context_, MethodPath(method), &queue_)) {
  stream_->StartCall(this);
  started_ = Await(watch_).ok;
}

StreamRpc::~StreamRpc() {
  if (finished_) return;
  context_.TryCancel();
  Finish().IgnoreError();
}

bool StreamRpc::Write(const grpc::ByteBuffer& message) {
  if (!started_) return false;
  stream_->Write(message, this);
  return Await(watch_).ok;
}

bool StreamRpc::WriteLast(const grpc::ByteBuffer& message) {
  if (!started_) return false;
  stream_->WriteLast(message, {}, this);
  return Await(watch_).ok;
}

bool StreamRpc::Read(grpc::ByteBuffer& message) {
  if (!started_) return false;
  stream_->Read(&message, this);
  return Await(watch_).ok;
}

bool StreamRpc::ReadPatiently(grpc::ByteBuffer& message, Watch& watch, const grpc::ByteBuffer& plea,
                              absl::Duration grace) {
  stream_->Read(&message, &message);
  if (const std::optional<Event> event = Poll(watch)) return event->ok;
  stream_->Write(plea, this);
  Watch patience({.timeout = grace});
  const Event first = Await(patience);
  const Event second = Await(patience);
  return (first.tag == &message ? first : second).ok;
}

absl::Status StreamRpc::Finish() {
  finished_ = true;
  grpc::Status status;
  stream_->Finish(&status, this);
  Await(watch_);
  return Outcome(status);
}

grpc::ByteBuffer Serialize(const google::protobuf::MessageLite& message) {
  const grpc::Slice slice(message.SerializeAsString());
  return {&slice, 1};
}

absl::Status Parse(const grpc::ByteBuffer& buffer, google::protobuf::MessageLite& message) {
  grpc::Slice slice;
  if (!buffer.DumpToSingleSlice(&slice).ok() ||
      !message.ParseFromArray(slice.begin(), static_cast<int>(slice.size()))) {
    return absl::InternalError("the worker's reply is malformed");
  }
  return absl::OkStatus();
}

}  // namespace phasor::sdk
