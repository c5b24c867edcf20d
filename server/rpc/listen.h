#ifndef PHASOR_RPC_LISTEN_H_
#define PHASOR_RPC_LISTEN_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"

namespace phasor::rpc {

struct Listening {
  std::unique_ptr<grpc::Server> server;
  std::string address;  // With the real port.
};

// Starts the builder's server, with the health service, on HOST:PORT or unix:PATH, which it shares
// with no other. A socket gets `socket_mode`, through the process's umask, so no other thread
// should be making files. Errors name `flag`.
absl::StatusOr<Listening> Listen(grpc::ServerBuilder& builder, const char* flag,
                                 const std::string& address, int socket_mode,
                                 std::shared_ptr<grpc::ServerCredentials> credentials);

// INVALID_ARGUMENT unless Listen can make sense of `address`.
absl::Status CheckAddress(const char* flag, const std::string& address);

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_LISTEN_H_
