#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "proto/codec.h"
#include "rpc/call_session.h"
#include "rpc/sessions.h"

namespace phasor::rpc {
namespace {

constexpr std::chrono::milliseconds kProgressInterval(100);

// Sends a call's outputs as its rounds end, with its progress in between. The call runs one round
// ahead of the caller at most.
class MultisliceSession final : public CallSession {
 public:
  using CallSession::CallSession;

 private:
  absl::Status OnStart(const grpc::ByteBuffer& request) override {
    PHASOR_RETURN_IF_ERROR(Prepare(request, /*may_stream=*/true));
    last_report_ = runtime::Clock::now();
    offsets_.resize(call().outputs.size());
    Change([&] {
      v1::MultisliceResponse first;
      call().Describe(*first.mutable_result());
      Enqueue(first);
    });
    Submit();
    return absl::OkStatus();
  }

  void OnProgress(double fraction) override {
    Change([&] {
      progress_ = fraction;
      const runtime::TimePoint now = runtime::Clock::now();
      if (!outbox_.empty() || now - last_report_ < kProgressInterval) return;
      last_report_ = now;
      v1::MultisliceResponse report;
      Enqueue(report);
    });
  }

  void OnRound(const runtime::TaskPtr& task) override {
    Change([&] {
      paused_ = task;
      resume_after_ = enqueued_;
      EnqueueOutputs();
      ResumeIfDue();
    });
  }

  void OnDone(absl::Span<const runtime::TaskPtr>) override {
    v1::MultisliceResponse last;
    // These stay empty: the outputs are streamed, or are real or complex numbers.
    wire::Payloads payloads;
    const absl::Status status = call().Answer(worker(), *last.mutable_result(), payloads);
    Change([&] {
      if (status.ok()) {
        EnqueueOutputs();
        progress_ = 1;
        Enqueue(last);
      }
      EndWith(status);
    });
  }

  std::optional<grpc::ByteBuffer> NextMessage() override {
    if (outbox_.empty()) return std::nullopt;
    grpc::ByteBuffer message = outbox_.front();
    outbox_.pop_front();
    return message;
  }

  void OnSent() override {
    ++sent_;
    ResumeIfDue();
  }

  void OnClosed() override {
    CallSession::OnClosed();
    ResumeIfDue();
  }

  void Enqueue(v1::MultisliceResponse& message, const wire::Bytes& chunk = {}) {
    message.set_progress(progress_);
    outbox_.push_back(wire::Encode(message, {chunk}));
    ++enqueued_;
  }

  void EnqueueOutputs() {
    for (int output = 0; output < std::ssize(offsets_); ++output) {
      for (const auto& [data, size] : std::exchange(call().outputs[output].bytes, {})) {
        for (int64_t at = 0; at < size; at += kChunkBytes) {
          v1::MultisliceResponse message;
          message.set_output(output);
          message.mutable_chunk()->set_offset(offsets_[output] + at);
          Enqueue(message,
                  wire::Bytes::Share(data.get() + at, std::min(size - at, kChunkBytes), data));
        }
        offsets_[output] += size;
      }
    }
  }

  void ResumeIfDue() {
    if (paused_ == nullptr || (sent_ < resume_after_ && !closed())) return;
    const absl::Status status = worker().runtime->scheduler().Resume(std::move(paused_));
    if (status.ok()) return;
    call().listener = nullptr;  // Whoever called us holds the session too.
    EndWith(status);
  }

  std::deque<grpc::ByteBuffer> outbox_;
  int64_t enqueued_ = 0;
  int64_t sent_ = 0;
  runtime::TaskPtr paused_;
  int64_t resume_after_ = 0;      // This many messages: all that came before the last round's.
  std::vector<int64_t> offsets_;  // Of each output's next chunk.
  double progress_ = 0;
  runtime::TimePoint last_report_;
};

}  // namespace

std::shared_ptr<Session> NewMultisliceSession(const Session::Origin& origin) {
  return std::make_shared<MultisliceSession>(origin);
}

}  // namespace phasor::rpc
