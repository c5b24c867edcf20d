#ifndef PHASOR_RPC_REFLECTION_H_
#define PHASOR_RPC_REFLECTION_H_

#include "rpc/authenticator.h"

namespace grpc {
class ServerBuilder;
}

namespace phasor::rpc {

// Makes the builder's server offer reflection, to callers that `authenticator` accepts, or to
// nobody if it is null. The authenticator must outlive the server.
void OfferReflection(grpc::ServerBuilder& builder, const Authenticator* authenticator);

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_REFLECTION_H_
