#ifndef PHASOR_RPC_AUTHENTICATOR_H_
#define PHASOR_RPC_AUTHENTICATOR_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "rpc/options.h"

namespace grpc {
class ServerContextBase;
}

namespace phasor::rpc {

// The one place that decides who a caller is. A worker with both tokens and a client CA asks for
// both, and tells callers apart by their tokens. Thread-safe. No error holds a secret.
class Authenticator {
 public:
  // Reads the token file, if there is one.
  static absl::StatusOr<Authenticator> Create(const Options& options);

  bool asks_for_credentials() const { return needs_certificate_ || !tokens_.empty(); }
  bool knows_several() const { return tokens_.empty() ? needs_certificate_ : tokens_.size() > 1; }

  // A string that is equal for callers with the same credential, or UNAUTHENTICATED.
  absl::StatusOr<std::string> Identify(const grpc::ServerContextBase& context) const;

 private:
  absl::StatusOr<std::string> IdentifyByToken(const grpc::ServerContextBase& context) const;

  bool needs_certificate_ = false;
  std::vector<std::string> tokens_;
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_AUTHENTICATOR_H_
