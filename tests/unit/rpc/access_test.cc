// Credentials, and where the worker agrees to listen.
#include <filesystem>

#include "client/cli/certificate.h"
#include "grpcpp/security/credentials.h"
#include "rpc/health.h"
#include "server_test.h"

namespace phasor::rpc {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr char kReflect[] = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
constexpr char kListServices[] = "\x3a\x01*";

void ExpectEveryRpcRefused(const Caller& caller, const std::string& reason) {
  const auto& service = *v1::Info::descriptor()->file()->service(0);
  for (int i = 0; i < service.method_count(); ++i) {
    const std::string name(service.method(i)->name());
    EXPECT_THAT(caller.Raw("/phasor.v1.Compute/" + name, ""),
                FailsWith(StatusCode::kUnauthenticated, reason))
        << name;
  }
  std::string reply;
  EXPECT_THAT(caller.Raw(kReflect, kListServices, &reply),
              FailsWith(StatusCode::kUnauthenticated, reason));
  EXPECT_THAT(reply, Not(HasSubstr("phasor.v1")));
  EXPECT_TRUE(caller.SeesHealthy());
}

class TokenTest : public ServerTest {
 protected:
  TokenTest() {
    options_.token_file = WriteFile("tokens", "\xEF\xBB\xBFone\r\n\r\n# A comment\n  two \n");
  }

  Caller As(const std::string& token) {
    Caller caller(server_->address());
    caller.token = token;
    return caller;
  }
};

TEST_F(TokenTest, EveryRpcButHealthRefusesAMissingOrWrongToken) {
  ExpectEveryRpcRefused(Serve(), "needs a token");
  for (const char* token : {"on", "ones", "# A comment"}) {
    ExpectEveryRpcRefused(As(token), "token is wrong");
  }
}

TEST_F(TokenTest, EachTokenOfAnUntidyFileIsAdmitted) {
  Serve();
  for (const char* token : {"one", "two"}) {
    EXPECT_THAT(As(token).Evaluate(Doubling({1})), IsOk());
    std::string reply;
    EXPECT_THAT(As(token).Raw(kReflect, kListServices, &reply), IsOk());
    EXPECT_THAT(reply, HasSubstr("phasor.v1.Compute"));
  }
}

TEST_F(TokenTest, EachTokenHasItsOwnArraysRegionsAndQuota) {
  options_.limits.memory_bytes = 8 * kMiB;
  Serve();
  const Caller one = As("one");
  const Caller two = As("two");
  ASSERT_OK_AND_ASSIGN(const std::string handle, one.UploadBytes(Pattern(3 * kMiB)));
  EXPECT_THAT(one.UploadBytes("x"), FailsWith(StatusCode::kResourceExhausted, "quota"));
  EXPECT_THAT(two.UploadBytes(Pattern(2 * kMiB)), IsOk());

  EXPECT_EQ(two.Download(handle).status().code(), StatusCode::kNotFound);
  EXPECT_THAT(two.Release(handle), IsOk());
  EXPECT_THAT(one.Download(handle, 0, 1), IsOk());

  ASSERT_OK_AND_ASSIGN(
      const v1::Region region,
      two.Unary(&v1::Compute::Stub::CreateRegion, FromText<v1::CreateRegionRequest>("size: 8")));
  v1::EvaluateRequest request = Doubling({1});
  request.mutable_inputs(0)->mutable_shared()->set_region(region.name());
  request.mutable_inputs(0)->mutable_shared()->set_size(8);
  EXPECT_THAT(two.Evaluate(request), IsOk());
  EXPECT_EQ(one.Evaluate(request).status().code(), StatusCode::kNotFound);
}

TEST_F(TokenTest, NoTokenReachesTheLog) {
  options_.log_level = LogLevel::kDebug;
  testing::internal::CaptureStderr();
  Serve();
  EXPECT_FALSE(As("not-the-secret").Evaluate(Doubling({1})).ok());
  EXPECT_FALSE(As("two").Download("forged\nlevel=error").ok());
  server_ = nullptr;
  const std::string log = testing::internal::GetCapturedStderr();
  EXPECT_THAT(log, HasSubstr("level=warning event=call_failed operation=\"Evaluate\""));
  EXPECT_THAT(log,
              Not(testing::AnyOf(HasSubstr("secret"), HasSubstr("two"), HasSubstr("\nlevel"))));
}

TEST_F(TokenTest, AFileWithoutUsableTokensIsAnError) {
  options_.token_file = WriteFile("empty", "\n\n");
  EXPECT_THAT(Server::Start(device_, options_),
              FailsWith(StatusCode::kInvalidArgument, "no token"));
  options_.token_file = WriteFile("named", "one\nalice two\n");
  EXPECT_THAT(Server::Start(device_, options_), FailsWith(StatusCode::kInvalidArgument, "line 2"));
  options_.token_file = folder_ / "absent";
  EXPECT_THAT(Server::Start(device_, options_), FailsWith(StatusCode::kInvalidArgument, "No such"));
}

class TlsTest : public ServerTest {
 protected:
  TlsTest() {
    options_.tls_cert = WriteFile("server.crt", ours_.server.certificate);
    options_.tls_key = WriteFile("server.key", ours_.server.key);
  }

  Caller Showing(const cli::Identity& identity) {
    return Caller(server_->address(),
                  grpc::SslCredentials({ours_.authority, identity.key, identity.certificate}));
  }

  const cli::Certificates ours_ = cli::MakeCertificates({"127.0.0.1"}, 1).value();
  const cli::Certificates theirs_ = cli::MakeCertificates({"127.0.0.1"}, 1).value();
};

TEST_F(TlsTest, OnlyEncryptedCallsAreServed) {
  EXPECT_EQ(Serve().Evaluate(Doubling({1})).status().code(), StatusCode::kUnavailable);
  EXPECT_THAT(Showing({}).Evaluate(Doubling({1})), IsOk());
}

TEST_F(TlsTest, MutualTlsAdmitsOnlyCertificatesOfItsAuthority) {
  options_.tls_client_ca = WriteFile("ca.crt", ours_.authority);
  Serve();
  EXPECT_THAT(Showing(ours_.client).Evaluate(Doubling({1})), IsOk());
  EXPECT_FALSE(Showing(theirs_.client).Evaluate(Doubling({1})).ok());
  ExpectEveryRpcRefused(Showing({}), "needs a client certificate");
}

TEST_F(TlsTest, EachCertificateHasItsOwnArrays) {
  options_.tls_client_ca = WriteFile("ca.crt", ours_.authority + theirs_.authority);
  Serve();
  ASSERT_OK_AND_ASSIGN(const std::string handle, Showing(ours_.client).UploadBytes("abc"));
  EXPECT_THAT(Showing(ours_.client).Download(handle), IsOk());
  EXPECT_EQ(Showing(theirs_.client).Download(handle).status().code(), StatusCode::kNotFound);
}

TEST_F(TlsTest, TheHealthAddressServesHealthAloneAndInPlaintext) {
  options_.tls_client_ca = WriteFile("ca.crt", ours_.authority);
  options_.health_listen = "unix:" + folder_ / "health";
  Serve();
  EXPECT_THAT(ProbeHealth(options_.health_listen), IsOk());
  const Caller prober(options_.health_listen);
  EXPECT_EQ(prober.Evaluate(Doubling({1})).status().code(), StatusCode::kUnimplemented);
  EXPECT_EQ(prober.Raw(kReflect, kListServices).code(), StatusCode::kUnimplemented);
  server_ = nullptr;
  EXPECT_THAT(ProbeHealth(options_.health_listen),
              FailsWith(StatusCode::kUnavailable, "not serving"));
}

TEST_F(TlsTest, UnusableFilesAreNamed) {
  options_.tls_key = WriteFile("other.key", theirs_.server.key);
  EXPECT_THAT(Server::Start(device_, options_),
              FailsWith(StatusCode::kInvalidArgument, "other.key is not the key"));
  options_.tls_cert = options_.tls_key;
  EXPECT_THAT(Server::Start(device_, options_),
              FailsWith(StatusCode::kInvalidArgument, "holds no certificate"));
  options_.tls_key = "";
  EXPECT_THAT(Server::Start(device_, options_), FailsWith(StatusCode::kInvalidArgument, "both"));
}

TEST(ListenPolicyTest, BeyondLoopbackTakesTlsAndACredentialOrTheWordInsecure) {
  for (const char* address : {"0.0.0.0:1", "[::]:1", "localhost.example:1"}) {
    const auto refused = FailsWith(StatusCode::kInvalidArgument, "--insecure");
    EXPECT_THAT(Server::Check({.listen = address}), refused);
    EXPECT_THAT(Server::Check({.listen = address, .tls_cert = "c"}), refused);
    EXPECT_THAT(Server::Check({.listen = address, .token_file = "t"}), refused);
    EXPECT_THAT(Server::Check({.listen = address, .tls_cert = "c", .token_file = "t"}), IsOk());
    EXPECT_THAT(Server::Check({.listen = address, .tls_cert = "c", .tls_client_ca = "a"}), IsOk());
    EXPECT_THAT(Server::Check({.listen = address, .insecure = true}), IsOk());
  }
  EXPECT_THAT(Server::Check({.listen = "50051"}), FailsWith(StatusCode::kInvalidArgument, "HOST:"));
}

using ListenTest = ServerTest;

TEST_F(ListenTest, ASocketIsPrivateToItsOwner) {
  options_.listen = "unix:" + folder_ / "socket";
  EXPECT_THAT(Serve().Evaluate(Doubling({1})), IsOk());
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(folder_ / "socket").permissions(),
            perms::owner_read | perms::owner_write);
}

TEST_F(ListenTest, TwoServersNeverShareAnAddress) {
  for (const std::string& address : {std::string("localhost:0"), "unix:" + folder_ / "socket"}) {
    options_.listen = address;
    const Caller caller = Serve();
    Options second = options_;
    second.listen = server_->address();
    EXPECT_THAT(Server::Start(device_, second),
                FailsWith(StatusCode::kFailedPrecondition, "in use"));
    EXPECT_TRUE(caller.SeesHealthy());
  }
}

}  // namespace
}  // namespace phasor::rpc
