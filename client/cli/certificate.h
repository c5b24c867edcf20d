#ifndef PHASOR_CLIENT_CLI_CERTIFICATE_H_
#define PHASOR_CLIENT_CLI_CERTIFICATE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace phasor::cli {

// In PEM.
struct Identity {
  std::string certificate;
  std::string key;
};

struct Certificates {
  std::string authority;  // Signed the other two. Its key is gone, so it can sign nothing else.
  Identity server;
  Identity client;
};

// Makes new P-256 keys and their certificates. The server's is good for `hosts`, which are DNS
// names or IP addresses; INVALID_ARGUMENT for anything else.
absl::StatusOr<Certificates> MakeCertificates(const std::vector<std::string>& hosts, int days);

// 256 random bits, in hexadecimal.
absl::StatusOr<std::string> MakeToken();

}  // namespace phasor::cli

#endif  // PHASOR_CLIENT_CLI_CERTIFICATE_H_
