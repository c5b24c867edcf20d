#include "client/src/dialer.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "grpc/grpc.h"
#include "grpcpp/create_channel.h"

namespace phasor::sdk {
namespace {

absl::StatusOr<std::string> ReadCredential(const char* option, const std::string& path) {
  constexpr int kMaxBytes = 1 << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxBytes, '\0');
  if (file.read(text.data(), kMaxBytes)) errno = EFBIG;
  if (!file.eof()) {
    return absl::InvalidArgumentError(absl::StrCat("cannot read ", option, " ", path, ": ",
                                                   std::generic_category().message(errno)));
  }
  text.resize(file.gcount());
  return std::string(absl::StripPrefix(text, "\xEF\xBB\xBF"));
}

// Empty if `path` is.
absl::StatusOr<std::string> ReadPem(const char* option, const std::string& path, const char* kind) {
  if (path.empty()) return "";
  PHASOR_ASSIGN_OR_RETURN(std::string text, ReadCredential(option, path));
  if (!absl::StrContains(text, absl::StrCat(kind, "-----"))) {
    return absl::InvalidArgumentError(
        absl::StrCat(option, " ", path, " holds no ", kind, "; give a file in PEM form"));
  }
  return text;
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> TlsCredentials(
    const ClientOptions& options) {
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    return absl::InvalidArgumentError("mutual TLS needs both tls_cert and tls_key");
  }
  grpc::SslCredentialsOptions pem;
  PHASOR_ASSIGN_OR_RETURN(pem.pem_root_certs, ReadPem("tls_ca", options.tls_ca, "CERTIFICATE"));
  PHASOR_ASSIGN_OR_RETURN(pem.pem_cert_chain, ReadPem("tls_cert", options.tls_cert, "CERTIFICATE"));
  PHASOR_ASSIGN_OR_RETURN(pem.pem_private_key, ReadPem("tls_key", options.tls_key, "PRIVATE KEY"));
  return grpc::SslCredentials(pem);
}

std::string FirstToken(const std::string& text) {
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (!line.empty() && line.front() != '#') return std::string(line);
  }
  return "";
}

// Empty if there is none. Errors never show the token.
absl::StatusOr<std::string> TokenOf(const ClientOptions& options) {
  if (options.token.empty() && options.token_file.empty()) return "";
  if (!options.token.empty() && !options.token_file.empty()) {
    return absl::InvalidArgumentError("give token or token_file, not both");
  }
  std::string token = options.token;
  if (token.empty()) {
    PHASOR_ASSIGN_OR_RETURN(const std::string text,
                            ReadCredential("token_file", options.token_file));
    token = FirstToken(text);
  }
  absl::StripAsciiWhitespace(&token);
  if (token.empty() || !std::ranges::all_of(token, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError("the token must be one word of printable ASCII");
  }
  return token;
}

}  // namespace

absl::StatusOr<Dialer> Dialer::Create(std::string_view address, const ClientOptions& options) {
  // Never undone: gRPC's own shutdown can hold up the last Client's destructor for ten seconds.
  grpc_init();
  Dialer dialer;
  dialer.address_ = address;
  PHASOR_ASSIGN_OR_RETURN(dialer.target_, ParseTarget(address));
  if (!options.tls_server_name.empty()) dialer.target_.authority = options.tls_server_name;

  dialer.tls_ = options.tls || !options.tls_ca.empty() || !options.tls_cert.empty() ||
                !options.tls_key.empty() || !options.tls_server_name.empty();
  PHASOR_ASSIGN_OR_RETURN(dialer.credentials_, dialer.tls_ ? TlsCredentials(options)
                                                           : grpc::InsecureChannelCredentials());

  PHASOR_ASSIGN_OR_RETURN(const std::string token, TokenOf(options));
  if (token.empty()) return dialer;
  if (!dialer.tls_ && !dialer.target_.loopback && !options.insecure) {
    return absl::InvalidArgumentError(
        absl::StrCat("the token would travel unencrypted to ", dialer.address_,
                     "; use TLS (tls_ca), or allow it with the option `insecure`"));
  }
  dialer.authorization_ = "Bearer " + token;
  return dialer;
}

std::shared_ptr<grpc::Channel> Dialer::Dial(const Target& target) const {
  grpc::ChannelArguments arguments;
  if (target.kind != Target::Kind::kOne) arguments.SetLoadBalancingPolicyName("round_robin");
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, target_.authority);
  if (tls_) arguments.SetSslTargetNameOverride(target_.authority);
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  // A proxy would hide which worker answered, and take a loopback token off the host.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);

  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  // Despite its name, this is how long one attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 4000);

  // Calls to a host that has vanished fail within the sum of these two.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  arguments.SetInt("grpc.http2.ping_timeout_ms", 10'000);  // Later gRPC's name for the last.
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);

  // Lets a download run ahead of its reader from the first chunk on.
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 4 << 20);
  return grpc::CreateCustomChannel(target.uri, credentials_, arguments);
}

void Dialer::Authorize(grpc::ClientContext& context) const {
  if (!authorization_.empty()) context.AddMetadata("authorization", authorization_);
}

absl::Status Dialer::Diagnose(const absl::Status& failure) const {
  const auto says = [&](const char* text) { return absl::StrContains(failure.message(), text); };
  const auto reword = [&](absl::StatusCode code, const char* before, const char* after) {
    return absl::Status(code, absl::StrCat(before, address_, after, " (", failure.message(), ")"));
  };
  if (absl::IsUnauthenticated(failure) && says("client certificate")) {
    return reword(failure.code(), "the worker at ",
                  " needs a client certificate, and none was given");
  }
  if (absl::IsUnauthenticated(failure)) {
    return reword(failure.code(), "the worker at ",
                  authorization_.empty() ? " needs a token, and none was given"
                                         : " refused the token as wrong");
  }
  if (!absl::IsUnavailable(failure) && !absl::IsDeadlineExceeded(failure)) {
    return reword(failure.code(), "cannot use the worker at ", "");
  }
  constexpr auto kUnavailable = absl::StatusCode::kUnavailable;
  if (says("Permission denied")) {
    return reword(absl::StatusCode::kPermissionDenied, "this user may not open ", "");
  }
  if (absl::IsDeadlineExceeded(failure) || says("refused") || says("No such file") || says("DNS") ||
      says("unreachable") || says("No route") || says("imeout") || says("timed out")) {
    return reword(kUnavailable, "no worker answers at ", "; start phasord, or check the address");
  }
  return reword(kUnavailable, "cannot connect to ",
                tls_
                    ? "; check that the worker uses TLS, that tls_ca vouches for its certificate "
                      "under this name, and that it accepts this client's certificate or needs none"
                    : "; if the worker uses TLS, give its certificate as tls_ca");
}

}  // namespace phasor::sdk
