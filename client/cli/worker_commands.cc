#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <filesystem>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/substitute.h"
#include "client/cli/certificate.h"
#include "client/cli/command.h"
#include "client/files/file.h"

namespace phasor::cli {
namespace {

std::string Mebibytes(int64_t bytes) {
  return absl::StrFormat("%.1f MiB", static_cast<double>(bytes) / (1 << 20));
}

class InfoCommand : public Command {
 public:
  InfoCommand() : Command("info", "The worker's back end, device and memory") {}

  absl::Status Run(const Session& session) override {
    PHASOR_ASSIGN_OR_RETURN(const Info info, session.GetInfo());
    const std::pair<const char*, std::string> rows[] = {
        {"version:", info.version},
        {"backend:", info.backend},
        {"device:", info.device},
        {"worker:", info.worker_id},
        {"streams:", absl::StrCat(info.streams)},
        {"memory budget:", Mebibytes(info.memory_budget_bytes)},
        {"memory used:", Mebibytes(info.memory_used_bytes)},
        {"resident arrays:", Mebibytes(info.resident_bytes)},
        {"largest message:", Mebibytes(info.max_message_bytes)},
        {"lease:", absl::FormatDuration(info.lease)}};
    std::string text;
    for (const auto& [label, value] : rows) absl::StrAppendFormat(&text, "%-17s%s\n", label, value);
    return Print(text);
  }
};

// Contents by file name.
using Secrets = std::map<std::string, std::string>;

// Writes files that only their owner can read. Replaces none.
absl::Status WriteSecrets(const std::filesystem::path& folder, const Secrets& secrets) {
  umask(S_IRWXG | S_IRWXO);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return absl::ErrnoToStatus(error.value(), "cannot make " + Quoted(folder.string()));

  std::vector<files::OutputFile> drafts;
  for (const auto& [name, text] : secrets) {
    const std::filesystem::path path = folder / name;
    if (std::filesystem::exists(std::filesystem::symlink_status(path, error))) {
      return absl::AlreadyExistsError(
          absl::StrCat(Quoted(path.string()), " exists, and may be in use; name a new folder"));
    }
    PHASOR_ASSIGN_OR_RETURN(files::OutputFile file, files::OutputFile::Create(path));
    PHASOR_RETURN_IF_ERROR(
        file.Write({reinterpret_cast<const std::byte*>(text.data()), text.size()}));
    drafts.push_back(std::move(file));
  }
  for (files::OutputFile& file : drafts) PHASOR_RETURN_IF_ERROR(file.Commit());
  return absl::OkStatus();
}

constexpr char kCredentialsAdvice[] = R"(The certificate is good for $2 days, for $1.

Start a worker:
  phasord --listen 0.0.0.0:50051 --tls-cert $0/server.crt --tls-key $0/server.key --token-file $0/token
Give callers ca.crt and token:
  phasor --server localhost:50051 --tls-ca $0/ca.crt --token-file $0/token info

For mutual TLS, add --tls-client-ca $0/ca.crt to the worker,
and --tls-cert $0/client.crt --tls-key $0/client.key to callers.
)";

class CredentialsCommand : public Command {
 public:
  CredentialsCommand() : Command("credentials", "Make TLS certificates and a token for a worker") {
    syntax_.Value("FOLDER", "PATH", folder_, "Where to put them; by default ./secrets");
    syntax_.Value("--host", "NAME[,NAME...]", hosts_, "Further names or IP addresses of the worker")
        .repeats = true;
    syntax_.Value("--days", "N", days_, "How long the certificates last; by default 365");
    char name[HOST_NAME_MAX + 1] = {};
    if (gethostname(name, HOST_NAME_MAX) == 0 && hosts_[0] != name) hosts_.emplace_back(name);
  }

  absl::Status Run(const Session&) override {
    constexpr int kMostDays = 36500;
    if (days_ < 1 || days_ > kMostDays) {
      return absl::InvalidArgumentError(
          absl::StrFormat("--days is %d; use 1 to %d", days_, kMostDays));
    }
    PHASOR_ASSIGN_OR_RETURN(const Certificates made, MakeCertificates(hosts_, days_));
    PHASOR_ASSIGN_OR_RETURN(const std::string token, MakeToken());
    PHASOR_RETURN_IF_ERROR(WriteSecrets(folder_, {{"ca.crt", made.authority},
                                                  {"server.crt", made.server.certificate},
                                                  {"server.key", made.server.key},
                                                  {"client.crt", made.client.certificate},
                                                  {"client.key", made.client.key},
                                                  {"token", token + "\n"}}));
    return Print(absl::Substitute(kCredentialsAdvice, folder_, absl::StrJoin(hosts_, ", "), days_));
  }

 private:
  std::string folder_ = "secrets";
  std::vector<std::string> hosts_ = {"localhost", "127.0.0.1", "::1"};
  int days_ = 365;
};

}  // namespace

void AddWorkerCommands(Commands& commands) {
  commands.push_back(std::make_unique<InfoCommand>());
  commands.push_back(std::make_unique<CredentialsCommand>());
}

}  // namespace phasor::cli
