#ifndef PHASOR_RPC_CALL_SESSION_H_
#define PHASOR_RPC_CALL_SESSION_H_

#include <memory>

#include "absl/status/status.h"
#include "rpc/call.h"
#include "rpc/session.h"
#include "runtime/task.h"

namespace phasor::rpc {

// A session whose request is one Call. It keeps the call, and with it the reply's share of the
// budget, until the reply has left. The RPC's deadline and cancellation are the call's.
class CallSession : public Session, public runtime::Listener {
 public:
  using Session::Session;

 protected:
  // Makes the call of a request for this session's method.
  absl::Status Prepare(const grpc::ByteBuffer& request, bool may_stream);

  // These require that Prepare succeeded. Submit may call OnDone, so it must not have the lock.
  void Submit();
  Call& call() const { return *call_; }

  void OnClosed() override;

 private:
  std::shared_ptr<Call> call_;
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_CALL_SESSION_H_
