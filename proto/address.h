#ifndef PHASOR_PROTO_ADDRESS_H_
#define PHASOR_PROTO_ADDRESS_H_

#include <optional>
#include <string>
#include <string_view>

namespace phasor::wire {

inline constexpr char kDefaultAddress[] = "127.0.0.1:50051";

struct HostPort {
  std::string host;  // An IPv6 address comes without its brackets.
  int port = 0;
};

// Splits "HOST:PORT" or "[IPV6]:PORT". Nothing if `address` is neither.
std::optional<HostPort> SplitHostPort(std::string_view address);

// The PATH of "unix:PATH" or "unix://PATH". Nothing for any other address.
std::optional<std::string> UnixSocketPath(std::string_view address);

// Whether traffic to `address` surely stays on this host: a Unix socket, or a port of
// `localhost`, 127.0.0.0/8 or ::1. Looks up no name.
bool IsLoopback(std::string_view address);

}  // namespace phasor::wire

#endif  // PHASOR_PROTO_ADDRESS_H_
