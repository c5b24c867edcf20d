#include "rpc/listen.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "ops/validate.h"
#include "proto/address.h"
#include "runtime/file_descriptor.h"

namespace phasor::rpc {
namespace {

constexpr size_t kLongestSocketPath = sizeof(sockaddr_un::sun_path) - 1;

// gRPC replaces any socket at its path, even one that a live server owns.
bool SocketIsInUse(const std::string& path) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  path.copy(address.sun_path, kLongestSocketPath);
  const runtime::FileDescriptor probe(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  return connect(probe.get(), reinterpret_cast<sockaddr*>(&address), sizeof(address)) == 0 ||
         errno == EACCES;
}

// gRPC is content with any one of a name's addresses, which would let two servers each have one.
std::string AddressToBind(const std::string& address) {
  const std::optional<wire::HostPort> parts = wire::SplitHostPort(address);
  if (!parts || !absl::EqualsIgnoreCase(parts->host, "localhost")) return address;
  return absl::StrFormat("127.0.0.1:%d", parts->port);
}

}  // namespace

absl::Status CheckAddress(const char* flag, const std::string& address) {
  const std::optional<std::string> path = wire::UnixSocketPath(address);
  if (path ? path->empty() : !wire::SplitHostPort(address)) {
    return ops::Invalid("%s is %s; use HOST:PORT or unix:PATH", flag, ops::Quote(address));
  }
  if (path && path->size() > kLongestSocketPath) {
    return ops::Invalid("%s: the socket's path has %d bytes; use at most %d", flag, path->size(),
                        kLongestSocketPath);
  }
  return absl::OkStatus();
}

absl::StatusOr<Listening> Listen(grpc::ServerBuilder& builder, const char* flag,
                                 const std::string& address, int socket_mode,
                                 std::shared_ptr<grpc::ServerCredentials> credentials) {
  PHASOR_RETURN_IF_ERROR(CheckAddress(flag, address));
  const std::optional<std::string> path = wire::UnixSocketPath(address);
  Listening listening = {.address = AddressToBind(address)};
  int port = 0;
  if (!path || !SocketIsInUse(*path)) {
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddListeningPort(listening.address, std::move(credentials), &port);
    // Changing the mode afterwards would leave a moment in which anyone could connect.
    const mode_t mask = umask(~socket_mode & ACCESSPERMS);
    listening.server = builder.BuildAndStart();
    umask(mask);
  }
  if (listening.server == nullptr) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "cannot listen on %s: it is in use, or not open to this process; stop the other server, "
        "or choose another address with %s",
        address, flag));
  }
  if (!path) {
    listening.address.replace(listening.address.rfind(':') + 1, std::string::npos,
                              std::to_string(port));
  }
  return listening;
}

}  // namespace phasor::rpc
