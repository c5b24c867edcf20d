#include "client/src/target.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "proto/address.h"

namespace phasor::sdk {
namespace {

absl::Status BadAddress(const std::string& address, const char* advice) {
  return absl::InvalidArgumentError(
      absl::StrCat("the address is \"", absl::CHexEscape(address.substr(0, 200)), "\"; ", advice));
}

absl::StatusOr<wire::HostPort> HostPortOf(const std::string& address) {
  std::optional<wire::HostPort> parts = wire::SplitHostPort(address);
  if (!parts) return BadAddress(address, "use HOST:PORT or unix:PATH, or a list of one kind");
  return *std::move(parts);
}

bool IsNumeric(const std::string& host) {
  in6_addr ignored{};
  return inet_pton(AF_INET, host.c_str(), &ignored) == 1 ||
         inet_pton(AF_INET6, host.c_str(), &ignored) == 1;
}

// One host's addresses as gRPC's ipv6 scheme lists them, which can hold IPv4 addresses too.
absl::StatusOr<std::string> ResolveEntry(const std::string& address) {
  PHASOR_ASSIGN_OR_RETURN(const wire::HostPort parts, HostPortOf(address));
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(parts.host.c_str(), nullptr, &hints, &found); error != 0) {
    return absl::UnavailableError(
        absl::StrCat("cannot look up ", absl::CHexEscape(parts.host), ": ", gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  std::vector<std::string> entries;
  for (; found != nullptr; found = found->ai_next) {
    std::array<char, NI_MAXHOST> host{};
    getnameinfo(found->ai_addr, found->ai_addrlen, host.data(), host.size(), nullptr, 0,
                NI_NUMERICHOST);
    const char* prefix = found->ai_family == AF_INET ? "[::ffff:" : "[";
    entries.push_back(absl::StrCat(prefix, host.data(), "]:", parts.port));
  }
  return absl::StrJoin(entries, ",");
}

absl::StatusOr<std::string> UnixEntry(const std::string& address) {
  const std::string path = wire::UnixSocketPath(address).value_or("");
  if (path.empty() || path.size() >= sizeof(sockaddr_un::sun_path)) {
    return BadAddress(address, "use unix:PATH with a path of 1 to 107 bytes");
  }
  return absl::StrReplaceAll(path, {{"%", "%25"}, {"?", "%3F"}, {"#", "%23"}, {" ", "%20"}});
}

}  // namespace

absl::StatusOr<Target> ParseTarget(std::string_view address) {
  std::vector<std::string> entries = absl::StrSplit(std::string(address), ',');
  for (std::string& entry : entries) absl::StripAsciiWhitespace(&entry);
  const bool local_socket = wire::UnixSocketPath(entries[0]).has_value();
  Target target = {.kind = entries.size() > 1 ? Target::Kind::kList : Target::Kind::kOne,
                   .authority = local_socket ? "localhost" : entries[0],
                   .loopback = std::ranges::all_of(entries, wire::IsLoopback)};
  if (!local_socket && entries.size() == 1) {
    PHASOR_ASSIGN_OR_RETURN(const wire::HostPort parts, HostPortOf(entries[0]));
    if (!target.loopback && !IsNumeric(parts.host)) target.kind = Target::Kind::kName;
    target.uri = "dns:///" + entries[0];
    return target;
  }
  for (std::string& entry : entries) {
    PHASOR_ASSIGN_OR_RETURN(entry, local_socket ? UnixEntry(entry) : ResolveEntry(entry));
  }
  target.uri = absl::StrCat(local_socket ? "unix:" : "ipv6:", absl::StrJoin(entries, ","));
  return target;
}

}  // namespace phasor::sdk
