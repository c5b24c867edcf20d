#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/status_macros.h"
#include "ops/validate.h"
#include "proto/codec.h"
#include "proto/scratch.h"
#include "rpc/answers.h"
#include "rpc/call.h"
#include "rpc/messages.h"
#include "rpc/sessions.h"

namespace phasor::rpc {
namespace {

// A stream is not read while this much of it has yet to be answered, which slows its caller.
constexpr int kWindowCalls = 2048;
constexpr int64_t kWindowBytes = 32 * runtime::kMiB;

runtime::TimePoint DeadlineAfter(int64_t timeout_us, runtime::TimePoint now) {
  constexpr std::chrono::microseconds kLongest = std::chrono::years(1);
  if (timeout_us == 0) return runtime::TimePoint::max();
  return now + std::clamp(std::chrono::microseconds(timeout_us), {}, kLongest);
}

// Many calls on one stream. Each message's calls are submitted together, and each batch's are
// answered together.
class ExchangeSession final : public Session, public runtime::Listener {
 public:
  using Session::Session;

  void Dismiss() override {
    Change([&] { StopReading(ShuttingDown()); });
  }

  // A long call would otherwise keep its own cancel, and the calls behind it, from being read.
  void Nudge() override {
    const std::lock_guard lock(mutex());
    if (unanswered_ > 0) ReadIfWindowIsOpen();
  }

 private:
  absl::Status OnStart(const grpc::ByteBuffer&) override {
    if (worker().draining) return ShuttingDown();
    Change([&] { ReadIfRoom(); });
    return absl::OkStatus();
  }

  absl::Status OnRead(const grpc::ByteBuffer* message) override {
    const absl::Status status = message != nullptr ? Receive(*message) : absl::OkStatus();
    if (message == nullptr || !status.ok()) Change([&] { StopReading(status); });
    return absl::OkStatus();
  }

  absl::Status Receive(const grpc::ByteBuffer& message) {
    wire::Scratch<v1::ExchangeRequest> request;
    wire::Payloads payloads;
    PHASOR_RETURN_IF_ERROR(wire::Decode(message, *request, payloads, kMaxDescriptionBytes));
    Answers refusals;
    runtime::Tasks tasks = Prepare(*request, absl::MakeSpan(payloads), refusals);
    Parcels parcels = refusals.Finish();
    absl::Status status;
    Change([&] {
      status = Track(tasks);
      if (!status.ok()) return;
      for (const uint64_t id : request->cancel()) {
        if (const auto found = running_.find(id); found != running_.end()) {
          found->second->cancelled = true;
        }
      }
      unanswered_ += request->calls_size();
      Post(std::move(parcels));
      // Another thread can parse the next message while this one runs these calls.
      reading_ = false;
      ReadIfRoom();
    });
    if (status.ok()) worker().runtime->scheduler().Submit(std::move(tasks));
    return status;
  }

  runtime::Tasks Prepare(const v1::ExchangeRequest& request, absl::Span<wire::Bytes> payloads,
                         Answers& refusals) {
    const runtime::TimePoint now = runtime::Clock::now();
    const runtime::TimePoint stream_deadline = deadline();
    const std::shared_ptr<Listener> self = SharedAs(this);
    runtime::Tasks tasks;
    tasks.reserve(request.calls_size());
    for (const v1::ExchangeRequest::Entry& entry : request.calls()) {
      const absl::Span<wire::Bytes> own = payloads.first(entry.call().inputs_size());
      payloads.remove_prefix(own.size());
      int64_t bytes = 0;
      for (const wire::Bytes& payload : own) bytes += payload.size();
      Method& counted_as = worker().MethodFor(entry.call().operation_case(), method());
      auto prepared = Call::Prepare(worker(), account(), entry.call(), own);
      if (!prepared.ok()) {
        worker().Report(counted_as, prepared.status(), context());
        refusals.AddRefusal(entry.id(), prepared.status());
        continue;
      }
      Call& call = **prepared;
      call.id = entry.id();
      call.method = &counted_as;
      call.request_bytes = bytes;
      call.deadline = std::min(DeadlineAfter(entry.timeout_us(), now), stream_deadline);
      call.listener = self;
      tasks.push_back(*std::move(prepared));
    }
    return tasks;
  }

  // Notes all of the tasks as running, or none.
  absl::Status Track(const runtime::Tasks& tasks) {
    if (closed() || ended_) return absl::CancelledError("the stream has ended");
    int64_t bytes = 0;
    for (size_t i = 0; i < tasks.size(); ++i) {
      auto& call = static_cast<Call&>(*tasks[i]);
      bytes += call.request_bytes;
      if (running_.emplace(call.id, &call).second) continue;
      while (i-- > 0) running_.erase(static_cast<Call&>(*tasks[i]).id);
      return ops::Invalid("calls.id is %d, like that of a call still running; use a new one",
                          call.id);
    }
    unanswered_bytes_ += bytes;
    return absl::OkStatus();
  }

  void OnDone(absl::Span<const runtime::TaskPtr> tasks) override {
    Answers answers;
    for (const runtime::TaskPtr& task : tasks) {
      auto& call = static_cast<Call&>(*task);
      worker().Report(*call.method, answers.Add(worker(), call), context());
    }
    Parcels parcels = answers.Finish();
    Change([&] {
      for (const runtime::TaskPtr& task : tasks) running_.erase(static_cast<Call&>(*task).id);
      Post(std::move(parcels));
    });
  }

  void Post(Parcels parcels) {
    if (!closed()) outbox_.splice(outbox_.end(), parcels);
  }

  std::optional<grpc::ByteBuffer> NextMessage() override {
    if (!outbox_.empty()) {
      leaving_ = TakeMessage(outbox_);
      return leaving_.message;
    }
    if (last_status_ && running_.empty()) {
      ended_ = true;
      EndWith(*last_status_);
    }
    return std::nullopt;
  }

  void OnSent() override {
    unanswered_ -= leaving_.calls;
    unanswered_bytes_ -= leaving_.request_bytes;
    leaving_ = {};
    ReadIfRoom();
  }

  void OnClosed() override {
    for (const auto& [id, call] : running_) call->cancelled = true;
    outbox_.clear();
  }

  void ReadIfRoom() {
    // With a crowded queue, waiting for this stream's answers spares its next calls a refusal.
    const runtime::Meter& queue = account().usage().queued_bytes;
    if (unanswered_ == 0 || queue.used() < queue.limit() / 2) ReadIfWindowIsOpen();
  }

  void ReadIfWindowIsOpen() {
    const bool is_open = unanswered_ < kWindowCalls && unanswered_bytes_ < kWindowBytes;
    if (reading_ || !is_open || last_status_ || closed()) return;
    reading_ = true;
    Read(/*is_due=*/false);
  }

  // The stream is to end with `status` once its calls have been answered.
  void StopReading(const absl::Status& status) {
    if (!last_status_) last_status_ = status;
  }

  absl::flat_hash_map<uint64_t, Call*> running_;  // The scheduler holds them.
  Parcels outbox_;
  Parcel leaving_;
  int unanswered_ = 0;  // Running, in the outbox or leaving.
  int64_t unanswered_bytes_ = 0;
  bool reading_ = false;
  std::optional<absl::Status> last_status_;
  bool ended_ = false;
};

}  // namespace

std::shared_ptr<Session> NewExchangeSession(const Session::Origin& origin) {
  return std::make_shared<ExchangeSession>(origin);
}

}  // namespace phasor::rpc
