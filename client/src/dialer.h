#ifndef PHASOR_CLIENT_SRC_DIALER_H_
#define PHASOR_CLIENT_SRC_DIALER_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/src/target.h"
#include "grpcpp/channel.h"
#include "grpcpp/client_context.h"
#include "grpcpp/security/credentials.h"
#include "phasor/options.h"

namespace phasor::sdk {

// A client's address and credentials: all it takes to open a channel and be let in. Immutable.
class Dialer {
 public:
  // Reads the files that `options` names. Refuses to send a token off the host without TLS.
  static absl::StatusOr<Dialer> Create(std::string_view address, const ClientOptions& options);

  // As the caller wrote it.
  const std::string& address() const { return address_; }
  const Target& target() const { return target_; }

  // A channel with connections of its own. Does not block.
  std::shared_ptr<grpc::Channel> Dial(const Target& target) const;

  void Authorize(grpc::ClientContext& context) const;

  // Rewords the failure of a first call, to name its likely cause and cure.
  absl::Status Diagnose(const absl::Status& failure) const;

 private:
  std::string address_;
  Target target_;
  bool tls_ = false;
  std::shared_ptr<grpc::ChannelCredentials> credentials_;
  std::string authorization_;
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_DIALER_H_
