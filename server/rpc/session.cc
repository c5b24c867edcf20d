#include "rpc/session.h"

#include <chrono>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "proto/trailers.h"
#include "rpc/service.h"

namespace phasor::rpc {

using runtime::Clock;
using runtime::TimePoint;

Session::~Session() {
  if (!started_ || end_) return;
  const absl::StatusCode code = Clock::now() >= deadline() ? absl::StatusCode::kDeadlineExceeded
                                                           : absl::StatusCode::kCancelled;
  worker().Report(method(), absl::Status(code, "the caller has gone"), context_);
}

void Session::Listen() {
  SessionList& list = worker().sessions;
  listing_ = {&list, [place = list.Add(weak_from_this())](SessionList* of) { of->Remove(place); }};
  context_.AsyncNotifyWhenDone(Expect(done_));
  origin_.service.RequestCall(origin_, context_, stream_, incoming_, Expect(accept_));
}

void* Session::Expect(Event& event) {
  event.session = shared_from_this();
  event.expected.store(true, std::memory_order_release);
  return &event;
}

void Session::Dispatch(void* tag, bool ok) {
  Event& event = *static_cast<Event*>(tag);
  static_cast<void>(event.expected.load(std::memory_order_acquire));
  const std::shared_ptr<Session> session = std::move(event.session);
  (*session.*event.handler)(ok);
}

void Session::OnAcceptEvent(bool ok) {
  if (!ok) {
    done_.session = nullptr;  // gRPC never reports the end of a call that never began.
    return;
  }
  origin_.service.AwaitCall(method());
  absl::Status status = Admit();
  if (status.ok()) status = OnStart(incoming_);
  if (!method().streams_requests) incoming_.Clear();
  if (!status.ok()) Finish(status);
}

absl::Status Session::Admit() {
  PHASOR_ASSIGN_OR_RETURN(const std::string credential, worker().authenticator.Identify(context_));
  account_ = &worker().runtime->AccountOf(credential);
  std::optional<runtime::Reservation> seat = account_->TryTake(&runtime::Usage::open_rpcs);
  if (!seat) {
    return absl::UnavailableError(
        absl::StrFormat("too many calls and streams are open, %d of them this credential's; try "
                        "again, or raise phasord's --max-streams",
                        account_->usage().open_rpcs.used()));
  }
  seat_ = *std::move(seat);
  started_ = true;
  return absl::OkStatus();
}

TimePoint Session::deadline() const {
  constexpr std::chrono::years kForever(1);
  const auto left = context_.deadline() - std::chrono::system_clock::now();
  return left > kForever ? TimePoint::max() : Clock::now() + left;
}

void Session::Read(bool is_due) {
  if (is_due) waiting_since_ = Clock::now();
  stream_.Read(&incoming_, Expect(read_));
}

void Session::OnReadEvent(bool ok) {
  grpc::ByteBuffer message;
  message.Swap(&incoming_);
  if (const absl::Status status = OnRead(ok ? &message : nullptr); !status.ok()) Finish(status);
}

void Session::EndWith(const absl::Status& status) {
  if (end_) return;
  end_ = status;
  worker().Report(method(), status, context_);
}

void Session::Change(absl::FunctionRef<void()> change) {
  std::unique_lock lock(mutex_);
  change();
  Flush(std::move(lock));
}

void Session::Flush(std::unique_lock<std::mutex> lock) {
  if (writing_ || wrote_last_ || closed_) return;
  const std::optional<grpc::ByteBuffer> message = NextMessage();
  if (!message && !end_) return;
  writing_ = true;
  wrote_last_ = !message;
  waiting_since_ = Clock::now();
  // gRPC writes to the socket on this thread, and `writing_` keeps others from writing meanwhile.
  lock.unlock();
  if (message) return stream_.Write(*message, Expect(write_));
  if (!end_->ok()) context_.AddTrailingMetadata(wire::kSettledTrailer, "1");
  stream_.Finish({static_cast<grpc::StatusCode>(end_->code()), std::string(end_->message())},
                 Expect(write_));
}

void Session::Finish(const absl::Status& status) {
  Change([&] { EndWith(status); });
}

void Session::Reply(const grpc::ByteBuffer& message) {
  std::unique_lock lock(mutex_);
  if (closed_ || end_) return;
  EndWith(absl::OkStatus());
  writing_ = wrote_last_ = true;
  waiting_since_ = Clock::now();
  lock.unlock();
  stream_.WriteAndFinish(message, {}, grpc::Status::OK, Expect(write_));
}

void Session::OnWriteEvent(bool ok) {
  std::unique_lock lock(mutex_);
  waiting_since_ = TimePoint::max();
  if (!ok || wrote_last_) return;  // The call is over, and `writing_` stays set.
  writing_ = false;
  OnSent();
  Flush(std::move(lock));
}

void Session::OnDoneEvent(bool /*ok*/) {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  cancelled_ = context_.IsCancelled();
  OnClosed();
}

void Session::CancelIfStalled(TimePoint limit) {
  if (waiting_since_.load() >= limit) return;
  waiting_since_ = TimePoint::max();
  worker().log.Write(LogLevel::kWarning, "caller_stalled",
                     {{"operation", method().name}, {"peer", context_.peer()}});
  context_.TryCancel();
}

}  // namespace phasor::rpc
