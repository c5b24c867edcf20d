#include "client/cli/certificate.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "client/cli/text.h"

namespace phasor::cli {
namespace {

template <typename T, auto Free>
struct Freer {
  void operator()(T* object) const { Free(object); }
};

template <typename T, auto Free>
using Owned = std::unique_ptr<T, Freer<T, Free>>;

struct KeyPair {
  Owned<X509, X509_free> certificate;
  Owned<EVP_PKEY, EVP_PKEY_free> key;
};

// In the syntax of OpenSSL's configuration files.
struct Extension {
  int id;
  std::string value;
};

absl::Status OpenSslError() {
  return absl::InternalError(absl::StrCat("OpenSSL: ", ERR_error_string(ERR_get_error(), nullptr)));
}

absl::StatusOr<std::string> AlternativeName(const std::string& host) {
  const Owned<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free> address(a2i_IPADDRESS(host.c_str()));
  const auto in_address = [](char c) { return absl::ascii_isxdigit(c) || c == '.' || c == ':'; };
  if (address && std::ranges::all_of(host, in_address)) return "IP:" + host;
  const auto in_name = [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_' || c == '*';
  };
  if (!host.empty() && std::ranges::all_of(host, in_name)) return "DNS:" + host;
  return absl::InvalidArgumentError(absl::StrCat(
      "--host is ", Quoted(host), "; give a DNS name or an IP address, without a port"));
}

bool Describe(X509* certificate, const std::string& name, int days) {
  // A host whose clock is behind should not find the certificate to be from the future.
  constexpr int kClockSkewSeconds = 3600;
  uint64_t serial = 0;
  return RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof(serial)) == 1 &&
         ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial) &&
         X509_set_version(certificate, X509_VERSION_3) &&
         X509_time_adj_ex(X509_getm_notBefore(certificate), 0, -kClockSkewSeconds, nullptr) &&
         X509_time_adj_ex(X509_getm_notAfter(certificate), days, 0, nullptr) &&
         X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                                    reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1,
                                    0);
}

bool Sign(X509* certificate, const KeyPair& issuer, std::vector<Extension> extensions) {
  extensions.push_back({NID_subject_key_identifier, "hash"});
  extensions.push_back({NID_authority_key_identifier, "keyid"});
  X509V3_CTX context = {};
  X509V3_set_ctx(&context, issuer.certificate.get(), certificate, nullptr, nullptr, 0);
  for (const auto& [id, value] : extensions) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()));
    if (!extension || !X509_add_ext(certificate, extension.get(), -1)) return false;
  }
  return X509_set_issuer_name(certificate, X509_get_subject_name(issuer.certificate.get())) &&
         X509_sign(certificate, issuer.key.get(), EVP_sha256());
}

// Without an issuer, the certificate signs itself.
absl::StatusOr<KeyPair> Issue(const std::string& name, int days, const KeyPair* issuer,
                              std::vector<Extension> extensions) {
  KeyPair pair;
  pair.certificate.reset(X509_new());
  pair.key.reset(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  X509* certificate = pair.certificate.get();
  if (!certificate || !pair.key || !X509_set_pubkey(certificate, pair.key.get()) ||
      !Describe(certificate, name, days) ||
      !Sign(certificate, issuer ? *issuer : pair, std::move(extensions))) {
    return OpenSslError();
  }
  return pair;
}

std::string Drain(BIO* buffer) {
  std::string text(BIO_ctrl_pending(buffer), '\0');
  BIO_read(buffer, text.data(), static_cast<int>(text.size()));
  return text;
}

absl::StatusOr<Identity> ToPem(const KeyPair& pair) {
  const Owned<BIO, BIO_free> certificate(BIO_new(BIO_s_mem()));
  const Owned<BIO, BIO_free> key(BIO_new(BIO_s_mem()));
  if (!certificate || !key || !PEM_write_bio_X509(certificate.get(), pair.certificate.get()) ||
      !PEM_write_bio_PrivateKey(key.get(), pair.key.get(), nullptr, nullptr, 0, nullptr, nullptr)) {
    return OpenSslError();
  }
  return Identity{.certificate = Drain(certificate.get()), .key = Drain(key.get())};
}

absl::StatusOr<Identity> IssueLeaf(const std::string& name, int days, const KeyPair& authority,
                                   std::vector<Extension> extensions) {
  extensions.push_back({NID_basic_constraints, "critical,CA:FALSE"});
  extensions.push_back({NID_key_usage, "critical,digitalSignature"});
  PHASOR_ASSIGN_OR_RETURN(const KeyPair pair, Issue(name, days, &authority, std::move(extensions)));
  return ToPem(pair);
}

absl::StatusOr<std::string> RandomHex(int bytes) {
  std::string random(bytes, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(random.data()), bytes) != 1) {
    return OpenSslError();
  }
  return absl::BytesToHexString(random);
}

}  // namespace

absl::StatusOr<Certificates> MakeCertificates(const std::vector<std::string>& hosts, int days) {
  std::vector<std::string> names;
  for (const std::string& host : hosts) {
    PHASOR_ASSIGN_OR_RETURN(names.emplace_back(), AlternativeName(host));
  }
  // Keeps the names of two sets apart, so that one worker can trust both.
  PHASOR_ASSIGN_OR_RETURN(const std::string tag, RandomHex(8));
  PHASOR_ASSIGN_OR_RETURN(const KeyPair authority,
                          Issue("Phasor authority " + tag, days, nullptr,
                                {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                                 {NID_key_usage, "critical,keyCertSign"}}));
  PHASOR_ASSIGN_OR_RETURN(const Identity root, ToPem(authority));
  Certificates result{.authority = root.certificate};
  PHASOR_ASSIGN_OR_RETURN(result.server,
                          IssueLeaf("Phasor worker " + tag, days, authority,
                                    {{NID_ext_key_usage, "serverAuth"},
                                     {NID_subject_alt_name, absl::StrJoin(names, ",")}}));
  PHASOR_ASSIGN_OR_RETURN(result.client, IssueLeaf("Phasor client " + tag, days, authority,
                                                   {{NID_ext_key_usage, "clientAuth"}}));
  return result;
}

absl::StatusOr<std::string> MakeToken() { return RandomHex(32); }

}  // namespace phasor::cli
