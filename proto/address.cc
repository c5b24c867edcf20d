#include "proto/address.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <charconv>
#include <cstdint>

#include "absl/strings/match.h"

namespace phasor::wire {

std::optional<HostPort> SplitHostPort(std::string_view address) {
  const size_t colon = address.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  uint16_t port = 0;
  const char* end = address.data() + address.size();
  const auto [stop, error] = std::from_chars(address.data() + colon + 1, end, port);
  if (error != std::errc() || stop != end) return std::nullopt;

  std::string_view host = address.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (host.empty() || host.find_first_of(bracketed ? "/,[]" : ":/,[]") != std::string_view::npos) {
    return std::nullopt;
  }
  return HostPort{std::string(host), port};
}

std::optional<std::string> UnixSocketPath(std::string_view address) {
  for (const std::string_view scheme : {"unix://", "unix:"}) {
    if (address.starts_with(scheme)) return std::string(address.substr(scheme.size()));
  }
  return std::nullopt;
}

bool IsLoopback(std::string_view address) {
  if (UnixSocketPath(address)) return true;
  const std::optional<HostPort> parts = SplitHostPort(address);
  if (!parts) return false;
  if (in_addr v4{}; inet_pton(AF_INET, parts->host.c_str(), &v4) == 1) {
    return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  if (in6_addr v6{}; inet_pton(AF_INET6, parts->host.c_str(), &v6) == 1) {
    return IN6_IS_ADDR_LOOPBACK(&v6);
  }
  return absl::EqualsIgnoreCase(parts->host, "localhost");
}

}  // namespace phasor::wire
