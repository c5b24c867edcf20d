#ifndef PHASOR_RPC_SESSION_H_
#define PHASOR_RPC_SESSION_H_

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/async_stream.h"
#include "grpcpp/support/byte_buffer.h"
#include "rpc/worker.h"

namespace phasor::rpc {

class Service;

// The worker's side of one RPC, of any kind. This class admits the caller, drives gRPC and counts
// the outcome; a subclass says what to read and write. It lives as long as gRPC or a task has a use
// for it. Thread-safe.
class Session : public std::enable_shared_from_this<Session> {
 public:
  // Where a session gets its call from.
  struct Origin {
    Service& service;
    Worker& worker;
    Method& method;
  };

  explicit Session(const Origin& origin) : origin_(origin) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  virtual ~Session();

  // Waits for a call, and then has the service make the next session. Call once.
  void Listen();

  // Handles an event from a completion queue.
  static void Dispatch(void* tag, bool ok);

  // Whether it has admitted a call.
  bool started() const { return started_; }

  // Cancels the call if it has been waiting since before `limit` for its caller to read, or to
  // send what it must.
  void CancelIfStalled(runtime::TimePoint limit);

  // Asks a stream with no end of its own to end once it has answered its calls.
  virtual void Dismiss() {}

  // Comes about once a second, for a stream that waits on something that sends it no event.
  virtual void Nudge() {}

 protected:
  // The two below are called without the lock, and an error that they return ends the call.

  // The caller has been admitted. `request` is empty for a method that streams its requests.
  virtual absl::Status OnStart(const grpc::ByteBuffer& request) = 0;
  // The outcome of Read: null if the caller will send no more.
  virtual absl::Status OnRead(const grpc::ByteBuffer* /*message*/) { return absl::OkStatus(); }

  // The three below are called with the lock.

  // What to write next, if anything. Asked after each change, once no write is under way.
  virtual std::optional<grpc::ByteBuffer> NextMessage() { return std::nullopt; }
  // The last message has left.
  virtual void OnSent() {}
  // The call is over, for whatever reason. This may come before OnStart.
  virtual void OnClosed() {}

  // Asks for the next message, one at a time. If it `is_due`, a caller that sends none stalls.
  void Read(bool is_due);

  // With the lock: the call is to end once NextMessage has no more. Only the first status counts.
  void EndWith(const absl::Status& status);

  // The three below take the lock.

  // Calls `change` with the lock, and then starts the next write or ends the call, if either is
  // due.
  void Change(absl::FunctionRef<void()> change);
  // EndWith, as a change.
  void Finish(const absl::Status& status);
  // Ends the call with its only message.
  void Reply(const grpc::ByteBuffer& message);

  template <typename Subclass>
  std::shared_ptr<Subclass> SharedAs(Subclass* self) {
    return {shared_from_this(), self};
  }

  Worker& worker() const { return origin_.worker; }
  Method& method() const { return origin_.method; }
  runtime::Account& account() const { return *account_; }
  const grpc::ServerContext& context() const { return context_; }
  runtime::TimePoint deadline() const;
  std::mutex& mutex() { return mutex_; }

  // With the lock, or in the destructor.
  bool closed() const { return closed_; }
  bool succeeded() const { return !cancelled_ && end_ && end_->ok(); }

 private:
  // An operation that gRPC will complete, and that keeps the session alive until then.
  struct Event {
    void (Session::*handler)(bool ok);
    std::shared_ptr<Session> session;
    // gRPC orders an event after its request, but out of ThreadSanitizer's sight.
    std::atomic<bool> expected = false;
  };

  // Leaves the list only after gRPC's objects have gone, since the server may go then.
  using Listing = std::unique_ptr<SessionList, std::function<void(SessionList*)>>;

  void* Expect(Event& event);
  absl::Status Admit();
  void Flush(std::unique_lock<std::mutex> lock);
  void OnAcceptEvent(bool ok);
  void OnReadEvent(bool ok);
  void OnWriteEvent(bool ok);
  void OnDoneEvent(bool ok);

  const Origin origin_;
  Listing listing_;
  runtime::Account* account_ = nullptr;
  runtime::Reservation seat_;
  grpc::ServerContext context_;
  grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer> stream_{&context_};
  grpc::ByteBuffer incoming_;
  Event accept_ = {&Session::OnAcceptEvent};
  Event read_ = {&Session::OnReadEvent};
  Event write_ = {&Session::OnWriteEvent};
  Event done_ = {&Session::OnDoneEvent};
  std::atomic<bool> started_ = false;
  std::atomic<runtime::TimePoint> waiting_since_ = runtime::TimePoint::max();

  std::mutex mutex_;
  std::optional<absl::Status> end_;
  bool writing_ = false;
  bool wrote_last_ = false;
  bool closed_ = false;
  bool cancelled_ = false;
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_SESSION_H_
