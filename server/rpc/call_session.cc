#include "rpc/call_session.h"

#include <utility>

#include "base/status_macros.h"
#include "ops/validate.h"
#include "proto/codec.h"
#include "proto/scratch.h"
#include "rpc/messages.h"

namespace phasor::rpc {
namespace {

// A request may leave its operation out, and so take all of its defaults.
absl::Status NarrowTo(const Method& method, v1::Call& call) {
  if (call.operation_case() == method.operation) return absl::OkStatus();
  const auto* fields = v1::Call::descriptor();
  if (call.operation_case() != v1::Call::OPERATION_NOT_SET) {
    return ops::Invalid("%s is set in a request to %s; call that operation's own method",
                        std::string(fields->FindFieldByNumber(call.operation_case())->name()),
                        method.name);
  }
  v1::Call::GetReflection()->MutableMessage(&call, fields->FindFieldByNumber(method.operation));
  return absl::OkStatus();
}

}  // namespace

absl::Status CallSession::Prepare(const grpc::ByteBuffer& request, bool may_stream) {
  wire::Scratch<v1::Call> message;
  wire::Payloads payloads;
  PHASOR_RETURN_IF_ERROR(wire::Decode(request, *message, payloads, kMaxDescriptionBytes));
  PHASOR_RETURN_IF_ERROR(NarrowTo(method(), *message));
  PHASOR_ASSIGN_OR_RETURN(
      std::shared_ptr<Call> call,
      Call::Prepare(worker(), account(), *message, absl::MakeSpan(payloads), may_stream));
  call->deadline = deadline();
  const std::lock_guard lock(mutex());
  call->cancelled = closed();
  call_ = std::move(call);
  return absl::OkStatus();
}

void CallSession::Submit() {
  call_->listener = SharedAs(this);
  worker().runtime->scheduler().Submit({call_});
}

void CallSession::OnClosed() {
  if (call_ != nullptr) call_->cancelled = true;
}

}  // namespace phasor::rpc
