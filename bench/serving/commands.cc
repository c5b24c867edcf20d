#include "bench/serving/commands.h"

#include <CLI/CLI.hpp>
#include <map>
#include <memory>

#include "bench/serving/cases.h"
#include "bench/serving/operations.h"
#include "bench/serving/stock_processes.h"
#include "bench/serving/sweep.h"

namespace phasor::bench {
namespace {

void AddSeconds(CLI::App& command, double& seconds) {
  command.add_option("--seconds", seconds, "For each measurement, with its warm-up")
      ->check(CLI::Range(0.01, 3600.0))
      ->capture_default_str();
}

void AddServing(CLI::App& app, Report& report) {
  const auto options = std::make_shared<ServingOptions>();
  CLI::App& command = *app.add_subcommand("serving", "Time calls through gRPC to a worker");
  command.add_option("--server", options->server, "A plaintext worker, in place of private ones");
  command.add_option("--worker-flags", options->worker_flags, "For the private ones, in one word");
  command.add_option("--peers", options->peers, "The plain service's output")
      ->check(CLI::ExistingFile);
  command.add_option("--filter", options->filter, "Only cases whose name holds one of A|B|...");
  command.add_option("--repeats", options->repeats, "Report the median of this many measurements")
      ->check(CLI::Range(1, 99));
  AddSeconds(command, options->seconds);
  command.callback([options, &report] { TimeServing(*options, report); });
}

void AddCredentials(CLI::App& command, ClientOptions& options) {
  command.add_flag("--tls", options.tls, "Use TLS, trusting the system's authorities");
  command.add_option("--tls-ca", options.tls_ca, "Use TLS, trusting this PEM file");
  command.add_option("--tls-cert", options.tls_cert, "For mutual TLS");
  command.add_option("--tls-key", options.tls_key, "For mutual TLS");
  command.add_option("--tls-server-name", options.tls_server_name, "The name to check");
  command.add_option("--token-file", options.token_file, "Holds a bearer token");
  command.add_flag("--insecure", options.insecure, "Let the token leave this host without TLS");
}

void AddLoad(CLI::App& app, Report& report) {
  const std::map<std::string, Load::Mode> modes = {{"start", Load::Mode::kStart},
                                                   {"run", Load::Mode::kRun},
                                                   {"shared", Load::Mode::kShared},
                                                   {"stock", Load::Mode::kStock}};
  const auto options = std::make_shared<SweepOptions>();
  CLI::App& command = *app.add_subcommand("load", "Sweep concurrency or rate against any worker");
  command.add_option("--server", options->server)->envname("PHASOR_SERVER")->capture_default_str();
  AddCredentials(command, options->client);
  command
      .add_option_function<std::string>(
          "--mode", [=](const std::string& name) { options->mode = modes.at(name); },
          "The SDK's Start (the default) or Run, shared memory, or stock plaintext stubs")
      ->check(CLI::IsMember(modes));
  command.add_option("--shape", options->shape, "Of the complex64 FFT that each call makes")
      ->delimiter(',')
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command.add_option("--concurrency", options->concurrencies, "Calls under way at most")
      ->delimiter(',')
      ->check(CLI::Range(1, 1024));
  command.add_option("--rate", options->rates, "Calls a second; by default as many as return")
      ->delimiter(',')
      ->check(CLI::Range(0.1, 1e9));
  AddSeconds(command, options->seconds);
  command.callback([options, &report] { Sweep(*options, report); });
}

void AddOperation(CLI::App& app, Report& report) {
  const auto options = std::make_shared<OperationOptions>();
  CLI::App& command = *app.add_subcommand("operation", "Time one operation through the SDK");
  command.add_option("--server", options->server, "A plaintext worker")
      ->envname("PHASOR_SERVER")
      ->capture_default_str();
  command.add_option("rpc", options->rpc, "Such as Fft")->required();
  command.add_option("inputs", options->inputs, "Each input, as NAME.npy");
  command.add_option("--program", options->program, "JSON, for Run")->check(CLI::ExistingFile);
  command.add_option("--side", options->side, "Of the square that GeneratePropagator makes")
      ->check(CLI::Range(2, 1 << 15))
      ->capture_default_str();
  AddSeconds(command, options->seconds);
  command.callback([options, &report] { TimeOperation(*options, report); });
}

void AddStockProcess(CLI::App& app, Report& report) {
  const auto order = std::make_shared<StockOrder>();
  CLI::App& command = *app.add_subcommand(kStockCommand)->group("");  // Not for people.
  command.add_option("server", order->server);
  command.add_option("threads", order->threads);
  command.add_option("begin", order->begin_us);
  command.add_option("duration", order->duration_us);
  command.callback([order, &report] {
    if (const absl::Status status = ServeAsStockProcess(*order); !status.ok()) {
      report.Fail(kStockCommand, status);
    }
  });
}

}  // namespace

void AddServingCommands(CLI::App& app, Report& report) {
  AddServing(app, report);
  AddLoad(app, report);
  AddOperation(app, report);
  AddStockProcess(app, report);
}

}  // namespace phasor::bench
