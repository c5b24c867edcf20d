#include "rpc/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <string>

#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "grpcpp/security/server_credentials.h"
#include "rpc/files.h"

namespace phasor::rpc {
namespace {

// A PEM file, and the first object of one kind in it.
template <typename Object>
struct Pem {
  std::string text;
  std::shared_ptr<Object> first;
};

// gRPC would only log that it could not make a handshaker, so we look at the files first.
template <typename Object>
absl::StatusOr<Pem<Object>> ReadPem(const char* flag, const std::string& path, const char* kind,
                                    Object* (*read)(BIO*, Object**, pem_password_cb*, void*),
                                    void (*destroy)(Object*)) {
  PHASOR_ASSIGN_OR_RETURN(const std::string text, ReadCredentialFile(flag, path));
  const std::unique_ptr<BIO, decltype(&BIO_free)> input(
      BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free);
  const auto no_password = [](char*, int, int, void*) { return -1; };
  Object* first = read(input.get(), nullptr, no_password, nullptr);
  if (first == nullptr) {
    ERR_clear_error();
    return absl::InvalidArgumentError(
        absl::StrFormat("%s: %s holds no %s in PEM form", flag, path, kind));
  }
  return Pem<Object>{text, {first, destroy}};
}

absl::StatusOr<Pem<X509>> ReadCertificates(const char* flag, const std::string& path) {
  return ReadPem(flag, path, "certificate", PEM_read_bio_X509, X509_free);
}

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> TransportCredentials(
    const Options& options) {
  if (options.tls_cert.empty() && options.tls_key.empty() && options.tls_client_ca.empty()) {
    return grpc::InsecureServerCredentials();
  }
  if (options.tls_cert.empty() || options.tls_key.empty()) {
    return absl::InvalidArgumentError("TLS needs both --tls-cert and --tls-key");
  }
  PHASOR_ASSIGN_OR_RETURN(const auto chain, ReadCertificates("--tls-cert", options.tls_cert));
  PHASOR_ASSIGN_OR_RETURN(const auto key,
                          ReadPem("--tls-key", options.tls_key, "unencrypted private key",
                                  PEM_read_bio_PrivateKey, EVP_PKEY_free));
  if (X509_check_private_key(chain.first.get(), key.first.get()) != 1) {
    ERR_clear_error();
    return absl::InvalidArgumentError(absl::StrFormat(
        "--tls-key: %s is not the key of the certificate %s", options.tls_key, options.tls_cert));
  }
  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs.push_back({key.text, chain.text});
  if (!options.tls_client_ca.empty()) {
    PHASOR_ASSIGN_OR_RETURN(const auto roots,
                            ReadCertificates("--tls-client-ca", options.tls_client_ca));
    tls.pem_root_certs = roots.text;
    // The Authenticator refuses a caller without one, which unlike a handshake can say why.
    tls.client_certificate_request = GRPC_SSL_REQUEST_CLIENT_CERTIFICATE_AND_VERIFY;
  }
  return grpc::SslServerCredentials(tls);
}

}  // namespace phasor::rpc
