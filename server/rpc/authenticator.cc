#include "rpc/authenticator.h"

#include <openssl/crypto.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "grpc/grpc_security_constants.h"
#include "grpcpp/server_context.h"
#include "rpc/files.h"

namespace phasor::rpc {
namespace {

absl::StatusOr<std::vector<std::string>> ReadTokens(const std::string& path) {
  PHASOR_ASSIGN_OR_RETURN(const std::string text, ReadCredentialFile("--token-file", path));
  std::vector<std::string> tokens;
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    const std::string token(absl::StripAsciiWhitespace(line));
    if (token.empty() || token.starts_with('#')) continue;
    if (!std::ranges::all_of(token, absl::ascii_isgraph)) {
      return absl::InvalidArgumentError(
          absl::StrFormat("--token-file: line %d of %s has a space or is not printable ASCII; "
                          "write one token a line, in UTF-8",
                          number, path));
    }
    if (std::ranges::find(tokens, token) == tokens.end()) tokens.push_back(token);
  }
  if (tokens.empty()) {
    return absl::InvalidArgumentError(
        absl::StrFormat("--token-file: %s holds no token; write one a line", path));
  }
  return tokens;
}

// gRPC has verified any certificate that the caller showed.
absl::StatusOr<std::string> IdentifyByCertificate(const grpc::ServerContextBase& context) {
  const auto certificates =
      context.auth_context()->FindPropertyValues(GRPC_X509_PEM_CERT_PROPERTY_NAME);
  if (certificates.empty()) {
    return absl::UnauthenticatedError(
        "this worker needs a client certificate and the call had none; connect with one that its "
        "client CA has signed");
  }
  return std::string(certificates.front().begin(), certificates.front().end());
}

}  // namespace

absl::StatusOr<Authenticator> Authenticator::Create(const Options& options) {
  Authenticator authenticator;
  authenticator.needs_certificate_ = !options.tls_client_ca.empty();
  if (!options.token_file.empty()) {
    PHASOR_ASSIGN_OR_RETURN(authenticator.tokens_, ReadTokens(options.token_file));
  }
  return authenticator;
}

absl::StatusOr<std::string> Authenticator::Identify(const grpc::ServerContextBase& context) const {
  absl::StatusOr<std::string> identity = std::string();
  if (needs_certificate_) identity = IdentifyByCertificate(context);
  return identity.ok() && !tokens_.empty() ? IdentifyByToken(context) : identity;
}

absl::StatusOr<std::string> Authenticator::IdentifyByToken(
    const grpc::ServerContextBase& context) const {
  constexpr absl::string_view kScheme = "Bearer ";
  const auto header = context.client_metadata().find("authorization");
  absl::string_view token;
  if (header != context.client_metadata().end()) {
    token = {header->second.data(), header->second.size()};
  }
  if (!absl::StartsWithIgnoreCase(token, kScheme)) {
    return absl::UnauthenticatedError(
        "this worker needs a token and the call had none; send one from its token file as "
        "`authorization: Bearer TOKEN`");
  }
  token = absl::StripAsciiWhitespace(token.substr(kScheme.size()));
  const auto known = std::ranges::find_if(tokens_, [&](const std::string& candidate) {
    return candidate.size() == token.size() &&
           CRYPTO_memcmp(candidate.data(), token.data(), token.size()) == 0;
  });
  if (known == tokens_.end()) {
    return absl::UnauthenticatedError(
        "the call's token is wrong; send one from this worker's token file");
  }
  return std::to_string(known - tokens_.begin());
}

}  // namespace phasor::rpc
