#ifndef PHASOR_RPC_TLS_H_
#define PHASOR_RPC_TLS_H_

#include <memory>

#include "absl/status/statusor.h"
#include "rpc/options.h"

namespace grpc {
class ServerCredentials;
}

namespace phasor::rpc {

// TLS from the options' files, or plaintext if they name none. INVALID_ARGUMENT, naming the flag,
// if a file is missing or unusable.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> TransportCredentials(
    const Options& options);

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_TLS_H_
