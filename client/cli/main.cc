// phasor: the command-line client.

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "client/cli/command_line.h"
#include "client/cli/interrupt.h"

namespace {

constexpr int kFailed = 1;
constexpr int kMisused = 2;

int Report(const absl::Status& status, int exit_code) {
  std::cerr << "phasor: " << status.message() << '\n';
  return exit_code;
}

}  // namespace

int main(int argc, char** argv) {
  namespace cli = phasor::cli;
  // Past a limit on file size, a write then fails like any other, and its draft is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  // gRPC's log only repeats what our messages say.
  setenv("GRPC_VERBOSITY", "NONE", /*replace=*/0);

  cli::Syntax common;
  cli::Session session;
  session.Declare(common);
  cli::Commands commands;
  cli::AddTransformCommands(commands);
  cli::AddWaveCommands(commands);
  cli::AddAlgebraCommands(commands);
  cli::AddWorkerCommands(commands);

  const absl::StatusOr<cli::Command*> command =
      cli::ParseCommandLine({argv + 1, argv + argc}, common, commands);
  if (!command.ok()) return Report(command.status(), kMisused);
  if (*command == nullptr) return 0;

  const absl::Status status = (*command)->Run(session);
  // A shell stops its loop only for a command that died of the signal.
  if (const int signal = cli::Interruption(); signal != 0) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
  return status.ok() ? 0 : Report(status, kFailed);
}
