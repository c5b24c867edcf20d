#include "rpc/reflection.h"

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "google/protobuf/unknown_field_set.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/server_builder.h"
#include "grpcpp/support/server_interceptor.h"

namespace phasor::rpc {
namespace {

using Hook = grpc::experimental::InterceptionHookPoints;
using grpc::experimental::ServerRpcInfo;

// gRPC adds its reflection plugin to every builder, but only if the linker kept it.
class PluginChoice final : public grpc::ServerBuilderOption {
 public:
  explicit PluginChoice(bool reflect) : reflect_(reflect) {}

  void UpdateArguments(grpc::ChannelArguments*) override {}
  void UpdatePlugins(std::vector<std::unique_ptr<grpc::ServerBuilderPlugin>>* plugins) override {
    auto ours = std::make_unique<grpc::reflection::ProtoServerReflectionPlugin>();
    std::erase_if(*plugins, [&](const auto& plugin) { return plugin->name() == ours->name(); });
    if (reflect_) plugins->push_back(std::move(ours));
  }

 private:
  bool reflect_;
};

// A ServerReflectionResponse with only an `error_response`. gRPC installs no header for it.
grpc::ByteBuffer RefusalResponse(const grpc::Status& refusal) {
  constexpr int kErrorResponse = 7;
  constexpr int kErrorCode = 1;
  constexpr int kErrorMessage = 2;
  google::protobuf::UnknownFieldSet error;
  error.AddVarint(kErrorCode, refusal.error_code());
  error.AddLengthDelimited(kErrorMessage, refusal.error_message());
  std::string bytes;
  (void)error.SerializeToString(&bytes);
  google::protobuf::UnknownFieldSet response;
  response.AddLengthDelimited(kErrorResponse, bytes);
  (void)response.SerializeToString(&bytes);
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

// An interceptor cannot end a call, so this one puts a refusal in place of all that it would send.
class ReflectionGuard final : public grpc::experimental::Interceptor {
 public:
  ReflectionGuard(const Authenticator& authenticator, ServerRpcInfo& info)
      : authenticator_(authenticator), info_(info) {}

  void Intercept(grpc::experimental::InterceptorBatchMethods* batch) override {
    const bool sends_message = batch->QueryInterceptionHookPoint(Hook::PRE_SEND_MESSAGE);
    const bool sends_status = batch->QueryInterceptionHookPoint(Hook::PRE_SEND_STATUS);
    if (sends_message || sends_status) {
      const absl::Status verdict = authenticator_.Identify(*info_.server_context()).status();
      const grpc::Status refusal(grpc::UNAUTHENTICATED, std::string(verdict.message()));
      if (!verdict.ok() && sends_message) {
        *batch->GetSerializedSendMessage() = RefusalResponse(refusal);
      }
      if (!verdict.ok() && sends_status) batch->ModifySendStatus(refusal);
    }
    batch->Proceed();
  }

 private:
  const Authenticator& authenticator_;
  ServerRpcInfo& info_;
};

class ReflectionGuards final : public grpc::experimental::ServerInterceptorFactoryInterface {
 public:
  explicit ReflectionGuards(const Authenticator& authenticator) : authenticator_(authenticator) {}

  grpc::experimental::Interceptor* CreateServerInterceptor(ServerRpcInfo* info) override {
    const bool reflects = info->method() != nullptr &&
                          std::string_view(info->method()).starts_with("/grpc.reflection.");
    return reflects ? new ReflectionGuard(authenticator_, *info) : nullptr;
  }

 private:
  const Authenticator& authenticator_;
};

}  // namespace

void OfferReflection(grpc::ServerBuilder& builder, const Authenticator* authenticator) {
  builder.SetOption(std::make_unique<PluginChoice>(authenticator != nullptr));
  if (authenticator == nullptr || !authenticator->asks_for_credentials()) return;
  std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> guards;
  guards.push_back(std::make_unique<ReflectionGuards>(*authenticator));
  builder.experimental().SetInterceptorCreators(std::move(guards));
}

}  // namespace phasor::rpc
