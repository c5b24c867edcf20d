#include "client/src/exchange_stream.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "client/src/rpc.h"

namespace phasor::sdk {

int64_t TimeoutMicroseconds(absl::Time deadline) {
  if (deadline == absl::InfiniteFuture()) return 0;
  return std::max<int64_t>(1, absl::ToInt64Microseconds(deadline - absl::Now()));
}

absl::Status StatusOf(const v1::ExchangeResponse::Entry& answer) {
  if (answer.code() == 0) return absl::OkStatus();
  return FromGrpc({static_cast<grpc::StatusCode>(answer.code()), answer.message()});
}

void ExchangeStream::Open(Route& route, int lane) {
  using grpc::internal::RpcMethod;
  const std::string path = MethodPath("Exchange");
  channel_ = route.channel(lane);
  route.dialer().Authorize(context_);
  // As a generated stub does it. GenericStub has no blocking streams.
  rpc_.reset(grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>::Create(
      channel_.get(), RpcMethod(path.c_str(), RpcMethod::BIDI_STREAMING), &context_));
  reader_ = std::thread(&ExchangeStream::ReadAnswers, this);
}

bool ExchangeStream::Send(Tasks tasks, const std::vector<uint64_t>& cancels) {
  v1::ExchangeRequest request;
  v1::ExchangeRequest::Entry& entry = *request.add_calls();
  for (std::unique_ptr<Task>& task : tasks) {
    Watch& watch = task->ticket->watch();
    if (const absl::Status stop = watch.Check(); !stop.ok()) {
      on_answer_(std::exchange(task, nullptr), stop);
      continue;
    }
    entry.set_id(task->id);
    entry.set_timeout_us(TimeoutMicroseconds(watch.deadline()));
    entry.unsafe_arena_set_allocated_call(&task->job.call);  // Lent, to save a copy.
    encoder_.Add(request, task->job.payloads);
    static_cast<void>(entry.unsafe_arena_release_call());
  }
  request.Clear();
  request.mutable_cancel()->Add(cancels.begin(), cancels.end());
  {
    const std::lock_guard lock(mutex_);
    for (std::unique_ptr<Task>& task : tasks) {
      if (task == nullptr) continue;
      // A cancel since the check above found the call on no stream.
      if (!task->ticket->watch().Check().ok()) request.add_cancel(task->id);
      unanswered_.emplace(task->id, std::move(task));
    }
  }
  encoder_.Add(request, {});
  return encoder_.size() == 0 || rpc_->Write(encoder_.Finish());
}

void ExchangeStream::ReadAnswers() {
  wire::Payloads payloads;
  for (grpc::ByteBuffer message; rpc_->Read(&message);) {
    const wire::Scratch<v1::ExchangeResponse> response;
    if (wire::Decode(message, *response, payloads).ok()) {
      Deliver(*response, payloads);
    } else {
      Abort();
    }
  }
  on_end_();
}

void ExchangeStream::Deliver(const v1::ExchangeResponse& response,
                             absl::Span<const wire::Bytes> payloads) {
  for (const v1::ExchangeResponse::Entry& answer : response.answers()) {
    const Reply reply = {answer.result(), payloads.first(answer.result().outputs_size()), context_};
    payloads.remove_prefix(reply.payloads.size());
    std::unique_lock lock(mutex_);
    auto entry = unanswered_.extract(answer.id());
    lock.unlock();
    if (entry.empty()) continue;
    const absl::Status status = StatusOf(answer);
    on_answer_(std::move(entry.mapped()),
               status.ok() ? absl::StatusOr<Reply>(reply) : absl::StatusOr<Reply>(status));
  }
}

absl::Status ExchangeStream::Close() {
  rpc_->WritesDone();
  reader_.join();
  absl::Status status = FromGrpc(rpc_->Finish());
  // No one call is to blame, so each gets another try by itself, and its own error from that.
  if (!absl::IsInternal(status)) {
    status = absl::UnavailableError(status.ok() ? "the worker ended the stream" : status.message());
  }
  std::unique_lock lock(mutex_);
  auto lost = std::exchange(unanswered_, {});
  lock.unlock();
  for (auto& [id, task] : lost) on_answer_(std::move(task), status);
  return status;
}

bool ExchangeStream::Awaits(uint64_t id) {
  const std::lock_guard lock(mutex_);
  return unanswered_.contains(id);
}

int ExchangeStream::unanswered() {
  const std::lock_guard lock(mutex_);
  return static_cast<int>(unanswered_.size());
}

}  // namespace phasor::sdk
