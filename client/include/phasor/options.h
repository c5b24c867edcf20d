#ifndef PHASOR_OPTIONS_H_
#define PHASOR_OPTIONS_H_

#include <string>

#include "absl/time/time.h"

namespace phasor {

struct ClientOptions {
  // Uses TLS and trusts the system's authorities. Any tls_ option below also turns TLS on.
  bool tls = false;
  std::string tls_ca{};    // A PEM file of the certificates to trust instead.
  std::string tls_cert{};  // PEM files of this client's certificate and key, for mutual TLS.
  std::string tls_key{};
  // The name that the worker's certificate must bear; by default, the first address's host.
  std::string tls_server_name{};

  // A bearer token, or a file with one on its first line that is neither blank nor a # comment.
  std::string token{};
  std::string token_file{};
  // Allows the token to leave this host without TLS.
  bool insecure = false;

  // How long Connect waits for a host that neither answers nor refuses.
  absl::Duration connect_timeout = absl::Seconds(5);

  // For how long after its first UNAVAILABLE a call is tried again. Zero for never.
  absl::Duration retry_for = absl::Seconds(5);
};

}  // namespace phasor

#endif  // PHASOR_OPTIONS_H_
