#include "base/status_macros.h"
#include "proto/codec.h"
#include "proto/scratch.h"
#include "rpc/call_session.h"
#include "rpc/messages.h"
#include "rpc/sessions.h"

namespace phasor::rpc {
namespace {

class OperationSession final : public CallSession {
 public:
  using CallSession::CallSession;

 private:
  absl::Status OnStart(const grpc::ByteBuffer& request) override {
    PHASOR_RETURN_IF_ERROR(Prepare(request, /*may_stream=*/false));
    Submit();
    return absl::OkStatus();
  }

  void OnDone(absl::Span<const runtime::TaskPtr>) override {
    wire::Scratch<v1::Result> result;
    wire::Payloads payloads;
    const absl::Status status = call().Answer(worker(), *result, payloads);
    if (!status.ok()) return Finish(status);
    Reply(wire::Encode(*result, payloads));
  }
};

}  // namespace

std::shared_ptr<Session> NewOperationSession(const Session::Origin& origin) {
  return std::make_shared<OperationSession>(origin);
}

}  // namespace phasor::rpc
