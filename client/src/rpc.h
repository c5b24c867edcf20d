#ifndef PHASOR_CLIENT_SRC_RPC_H_
#define PHASOR_CLIENT_SRC_RPC_H_

// Blocking RPCs. They poll gRPC on the caller's own thread, and stop when their Watch says so.

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "client/src/route.h"
#include "client/src/watch.h"
#include "google/protobuf/message_lite.h"
#include "grpcpp/completion_queue.h"
#include "grpcpp/support/async_stream.h"
#include "grpcpp/support/byte_buffer.h"

namespace phasor::sdk {

// The full name of a method of phasor.v1.Compute.
std::string MethodPath(const std::string& method);

// For an RPC that this side did not cancel.
absl::Status FromGrpc(const grpc::Status& status);

// What every RPC has. Not thread-safe.
class Rpc {
 public:
  const grpc::ClientContext& context() const { return context_; }

 protected:
  struct Event {
    void* tag = nullptr;
    bool ok = false;
  };

  Rpc(Route& route, int lane, Watch& watch, absl::Time deadline);

  // The next event, or nothing if `watch` says to stop first.
  std::optional<Event> Poll(Watch& watch);
  // The next event, which cancelling the RPC hastens if `watch` says to stop first.
  Event Await(Watch& watch);
  absl::Status Outcome(const grpc::Status& status);

  std::shared_ptr<grpc::Channel> channel_;
  Watch& watch_;
  grpc::CompletionQueue queue_;
  grpc::ClientContext context_;
};

class UnaryRpc : public Rpc {
 public:
  UnaryRpc(Route& route, int lane, Watch& watch) : Rpc(route, lane, watch, watch.deadline()) {}

  // Call one of these, once.
  absl::StatusOr<grpc::ByteBuffer> Call(const std::string& method, const grpc::ByteBuffer& request);
  absl::Status Call(const std::string& method, const google::protobuf::MessageLite& request,
                    google::protobuf::MessageLite& response);
};

// A stream in either direction or both. Destroying it before Finish cancels it.
class StreamRpc : public Rpc {
 public:
  // The worker is told `deadline`, and breaks the stream off then.
  StreamRpc(Route& route, int lane, const std::string& method, Watch& watch, absl::Time deadline);
  StreamRpc(const StreamRpc&) = delete;
  StreamRpc& operator=(const StreamRpc&) = delete;
  ~StreamRpc();

  // False if there was no connection, so that the worker knows nothing of the stream.
  bool started() const { return started_; }

  // These return false once the stream has ended, and Finish then says why.
  bool Write(const grpc::ByteBuffer& message);
  bool WriteLast(const grpc::ByteBuffer& message);
  bool Read(grpc::ByteBuffer& message);
  // Heeds `watch` instead: when that says to stop, writes `plea` and reads on for up to `grace`.
  bool ReadPatiently(grpc::ByteBuffer& message, Watch& watch, const grpc::ByteBuffer& plea,
                     absl::Duration grace);

  // Waits for the worker to end the stream.
  absl::Status Finish();

 private:
  std::unique_ptr<grpc::ClientAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>> stream_;
  bool started_ = false;
  bool finished_ = false;
};

grpc::ByteBuffer Serialize(const google::protobuf::MessageLite& message);
absl::Status Parse(const grpc::ByteBuffer& buffer, google::protobuf::MessageLite& message);

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_RPC_H_
