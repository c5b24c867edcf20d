#include <string>

#include "base/status_macros.h"
#include "phasor/v1/compute.pb.h"
#include "rpc/messages.h"
#include "rpc/sessions.h"

namespace phasor::rpc {
namespace {

using runtime::Account;

absl::StatusOr<v1::RenewResponse> Renew(Worker& worker, Account& account,
                                        const v1::RenewRequest& request) {
  const runtime::TimePoint now = runtime::Clock::now();
  v1::RenewResponse response;
  for (const std::string& handle : request.handles()) {
    if (!worker.runtime->arrays().Find(account, handle, now).ok()) response.add_unknown(handle);
  }
  return response;
}

absl::StatusOr<v1::ReleaseResponse> Release(Worker& worker, Account& account,
                                            const v1::ReleaseRequest& request) {
  for (const std::string& handle : request.handles()) {
    worker.runtime->arrays().Remove(account, handle);
  }
  return v1::ReleaseResponse();
}

absl::StatusOr<v1::Region> CreateRegion(Worker& worker, Account& account,
                                        const v1::CreateRegionRequest& request) {
  if (worker.draining) return ShuttingDown();
  return worker.regions->Create(account, request.size(), runtime::Clock::now());
}

absl::StatusOr<v1::Info> GetInfo(Worker& worker, Account&, const v1::GetInfoRequest&) {
  runtime::Runtime& runtime = *worker.runtime;
  v1::Info info;
  info.set_version(PHASOR_VERSION);
  info.set_backend(runtime.device().properties().backend);
  info.set_device(runtime.device().properties().name);
  info.set_worker_id(runtime.arrays().worker_id());
  info.set_memory_budget_bytes(runtime.usage().memory.limit());
  info.set_memory_used_bytes(runtime.usage().memory.used());
  info.set_resident_bytes(runtime.usage().resident.used());
  info.set_max_message_bytes(worker.options.message_bytes);
  info.set_lease_seconds(runtime.limits().lease_seconds);
  info.set_streams(runtime.scheduler().streams());
  return info;
}

// A unary call that a function answers on the thread that received it.
template <typename Request, typename Response>
class SimpleSession final : public Session {
 public:
  using Handler = absl::StatusOr<Response> (*)(Worker&, Account&, const Request&);

  SimpleSession(const Origin& origin, Handler handler) : Session(origin), handler_(handler) {}

 private:
  absl::Status OnStart(const grpc::ByteBuffer& message) override {
    Request request;
    PHASOR_RETURN_IF_ERROR(Parse(message, request));
    PHASOR_ASSIGN_OR_RETURN(const Response response, handler_(worker(), account(), request));
    Reply(Serialize(response));
    return absl::OkStatus();
  }

  Handler handler_;
};

template <typename Request, typename Response>
std::shared_ptr<Session> NewSimpleSession(const Session::Origin& origin,
                                          absl::StatusOr<Response> (*handler)(Worker&, Account&,
                                                                              const Request&)) {
  return std::make_shared<SimpleSession<Request, Response>>(origin, handler);
}

}  // namespace

std::shared_ptr<Session> NewRenewSession(const Session::Origin& origin) {
  return NewSimpleSession(origin, Renew);
}

std::shared_ptr<Session> NewReleaseSession(const Session::Origin& origin) {
  return NewSimpleSession(origin, Release);
}

std::shared_ptr<Session> NewCreateRegionSession(const Session::Origin& origin) {
  return NewSimpleSession(origin, CreateRegion);
}

std::shared_ptr<Session> NewGetInfoSession(const Session::Origin& origin) {
  return NewSimpleSession(origin, GetInfo);
}

}  // namespace phasor::rpc
