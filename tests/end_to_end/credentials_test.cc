#include <fstream>

#include "end_to_end/fixture.h"

namespace phasor::test {
namespace {

class CredentialsTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_THAT(ours_.MakeCredentials(), IsOk()); }

  absl::StatusOr<std::unique_ptr<WorkerProcess>> StartWithTls(const std::string& flag,
                                                              const std::string& file) {
    return WorkerProcess::Start({"--tls-cert", ours_ / "server.crt", "--tls-key",
                                 ours_ / "server.key", flag, ours_ / file});
  }

  // Each kind of call has connections of its own, and each must carry the credentials.
  static void ExpectEveryKindOfCallWorks(const std::string& address, const ClientOptions& options) {
    ASSERT_OK_AND_ASSIGN(const Client client, Connect(address, options));
    const Tone small(64, 1);
    const Tone large(kMiB / 2, 2);
    EXPECT_TRUE(small.IsSpectrum(client.Start(Fft{}, small.samples()).Wait()));
    EXPECT_TRUE(large.IsSpectrum(client.Run(Fft{}, large.samples())));
    EXPECT_THAT(client.AllocateShared(DType::kUint8, {1}), IsOk());
    EXPECT_TRUE(BecomesIdle(client));
  }

  PrivateFolder ours_;
};

TEST_F(CredentialsTest, TokenOverTls) {
  ASSERT_OK_AND_ASSIGN(const auto worker, StartWithTls("--token-file", "token"));
  const std::string& address = worker->address();
  const std::string authority = ours_ / "ca.crt";
  ExpectEveryKindOfCallWorks(address, {.tls_ca = authority, .token_file = ours_ / "token"});
  ExpectEveryKindOfCallWorks(address + "," + address,
                             {.tls_ca = authority, .token_file = ours_ / "token"});

  EXPECT_THAT(Connect(address, {.tls_ca = authority}),
              FailsWith(Code::kUnauthenticated, "needs a token"));
  const auto wrong = Connect(address, {.tls_ca = authority, .token = "open-sesame"});
  EXPECT_THAT(wrong, FailsWith(Code::kUnauthenticated, "refused the token"));
  EXPECT_THAT(wrong.status().ToString() + worker->Log(),
              testing::Not(testing::HasSubstr("open-sesame")));
  EXPECT_THAT(Connect(address), FailsWith(Code::kUnavailable, "if the worker uses TLS"));
  EXPECT_THAT(Connect(address, {.tls_ca = authority, .tls_server_name = "other.invalid"}),
              FailsWith(Code::kUnavailable, "under this name"));
}

TEST_F(CredentialsTest, MutualTls) {
  const PrivateFolder theirs;
  ASSERT_THAT(theirs.MakeCredentials(), IsOk());
  ASSERT_OK_AND_ASSIGN(const auto worker, StartWithTls("--tls-client-ca", "ca.crt"));
  const auto options = [](const PrivateFolder& trust, const PrivateFolder& identity) {
    return ClientOptions{.tls_ca = trust / "ca.crt",
                         .tls_cert = identity / "client.crt",
                         .tls_key = identity / "client.key"};
  };
  ExpectEveryKindOfCallWorks(worker->address(), options(ours_, ours_));

  const auto refused = FailsWith(Code::kUnavailable, "certificate");
  EXPECT_THAT(Connect(worker->address(), {.tls_ca = ours_ / "ca.crt"}),
              FailsWith(Code::kUnauthenticated, "needs a client certificate, and none"));
  EXPECT_THAT(Connect(worker->address(), options(ours_, theirs)), refused);
  EXPECT_THAT(Connect(worker->address(), options(theirs, ours_)), refused);
}

TEST_F(CredentialsTest, TokenFileMayComeFromWindows) {
  const std::string token(32, 'k');
  std::ofstream(ours_ / "plain") << token << "\n";
  std::ofstream(ours_ / "windows") << "\xEF\xBB\xBF" << token << "\r\n";
  EXPECT_THAT(Deploy({"--token-file", ours_ / "plain"}, {.token_file = ours_ / "windows"}), IsOk());
}

TEST_F(CredentialsTest, TokenStaysOnTheHostWithoutTlsUnlessAllowed) {
  // This reaches the private worker, but is not known to stay on the host.
  ASSERT_OK_AND_ASSIGN(const auto worker, WorkerProcess::Start({"--token-file", ours_ / "token"}));
  const std::string address =
      "[::ffff:127.0.0.1]" + worker->address().substr(worker->address().rfind(':'));
  EXPECT_THAT(Connect(address, {.token_file = ours_ / "token"}),
              FailsWith(Code::kInvalidArgument, "unencrypted"));
  EXPECT_THAT(Connect(address, {.token_file = ours_ / "token", .insecure = true}), IsOk());
}

TEST_F(CredentialsTest, MistakesAreNamedBeforeAnythingIsSent) {
  const std::string address = "unix:" + ours_ / "socket";
  const auto refused = [](const char* text) { return FailsWith(Code::kInvalidArgument, text); };
  EXPECT_THAT(Connect(address, {.tls_ca = ours_ / "absent"}), refused("cannot read tls_ca"));
  EXPECT_THAT(Connect(address, {.tls_ca = ours_ / "token"}), refused("PEM"));
  EXPECT_THAT(Connect(address, {.tls_cert = ours_ / "client.crt"}), refused("tls_key"));
  EXPECT_THAT(Connect(address, {.token = "two\nlines"}), refused("one word"));
  EXPECT_THAT(Connect("no-port"), refused("HOST:PORT"));
}

}  // namespace
}  // namespace phasor::test
