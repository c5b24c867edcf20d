#include "client/cli/session.h"

#include <cstdio>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/interrupt.h"
#include "client/cli/progress_bar.h"
#include "proto/address.h"

namespace phasor::cli {
namespace {

void ShowTiming(const Timing& timing) {
  absl::FPrintF(stderr, "queue %s, copy in %s, compute %s, copy out %s, batch of %d\n",
                absl::FormatDuration(timing.queue), absl::FormatDuration(timing.copy_in),
                absl::FormatDuration(timing.compute), absl::FormatDuration(timing.copy_out),
                timing.batch_size);
}

absl::Status ParseTimeout(const std::string& text, absl::Duration& timeout) {
  double seconds = 0;
  PHASOR_RETURN_IF_ERROR(Parse(text, seconds));
  timeout = absl::Seconds(seconds);
  return seconds > 0 ? absl::OkStatus() : absl::InvalidArgumentError("give a time above 0");
}

}  // namespace

void Session::Declare(Syntax& syntax) {
  address_ = wire::kDefaultAddress;
  const std::string server_help = "HOST:PORT, unix:PATH or a list; by default " + address_;
  syntax.Value("--server", "ADDRESS", address_, server_help).environment = "PHASOR_SERVER";
  syntax.Flag("--tls", client_.tls, "Use TLS, and trust the system's authorities").environment =
      "PHASOR_TLS";
  syntax.Value("--tls-ca", "FILE", client_.tls_ca, "Use TLS, and trust these certificates")
      .environment = "PHASOR_TLS_CA";
  syntax.Value("--tls-cert", "FILE", client_.tls_cert, "This client's certificate, for mutual TLS")
      .environment = "PHASOR_TLS_CERT";
  syntax.Value("--tls-key", "FILE", client_.tls_key, "That certificate's key").environment =
      "PHASOR_TLS_KEY";
  syntax
      .Value("--tls-server-name", "NAME", client_.tls_server_name,
             "The name on the worker's certificate")
      .environment = "PHASOR_TLS_SERVER_NAME";
  syntax.Value("--token-file", "FILE", client_.token_file, "A file with a bearer token")
      .environment = "PHASOR_TOKEN_FILE";
  syntax.Flag("--insecure", client_.insecure, "Let the token leave this host without TLS")
      .environment = "PHASOR_INSECURE";
  syntax.Add({"--timeout", "SECONDS", "Give up on the call after this long",
              [this](const std::string& text) { return ParseTimeout(text, timeout_); }});
  syntax.Flag("--timing", show_timing_, "Say where the worker's time went");
}

absl::StatusOr<Client> Session::Open() const {
  ClientOptions options = client_;
  options.connect_timeout = std::min(options.connect_timeout, timeout_);
  // The token has no option, since other users can read a command line.
  const char* token = std::getenv("PHASOR_TOKEN");
  if (token && options.token_file.empty()) options.token = token;
  return Connect(address_, options);
}

absl::StatusOr<Info> Session::GetInfo() const {
  PHASOR_ASSIGN_OR_RETURN(const Client client, Open());
  return client.GetInfo({.timeout = timeout_});
}

absl::StatusOr<Result> Session::Call(const Outputs& outputs, const Caller& caller) const {
  PHASOR_RETURN_IF_ERROR(outputs.Check());
  PHASOR_ASSIGN_OR_RETURN(const Client client, Open());
  NoteInterruptions();
  absl::StatusOr<Result> result;
  {
    ProgressBar bar;
    result = caller(client, {.timeout = timeout_,
                             .on_progress = [&bar](double done) { bar.Show(done); },
                             .should_cancel = [] { return Interruption() != 0; }});
  }
  if (result.ok() && show_timing_) ShowTiming(result->timing());
  return result;
}

absl::Status Session::Run(const Operation& operation, std::vector<Input> inputs,
                          const Outputs& outputs) const {
  const auto run = [&](const Client& client, CallOptions options) {
    return client.Run(operation, std::move(inputs), std::move(options));
  };
  PHASOR_ASSIGN_OR_RETURN(const Result result, Call(outputs, run));
  return outputs.Deliver(result.outputs());
}

}  // namespace phasor::cli
