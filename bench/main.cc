#include <CLI/CLI.hpp>

#include "bench/kernels/command.h"
#include "bench/report.h"
#include "bench/serving/commands.h"

namespace phasor::bench {
namespace {

void AddKernelsCommand(CLI::App& app, KernelOptions& options, Report& report) {
  CLI::App* command = app.add_subcommand("kernels", "Time plans on resident data (the default)");
  command->add_option("--backend", options.backend)->check(CLI::IsMember({"auto", "cuda", "cpu"}));
  command->add_option("--cases", options.cases, "JSON from bench/sweep")->check(CLI::ExistingFile);
  command->add_option("--peers", options.peers, "A peers' script's output")
      ->check(CLI::ExistingFile);
  command->add_option("--filter", options.filter, "Only cases that match this regular expression");
  command->add_option("--steps", options.steps,
                      "Also show the share of this many of each plan's steps");
  command->callback([&] { TimeKernels(options, report); });
}

}  // namespace
}  // namespace phasor::bench

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  phasor::bench::Report report;
  phasor::bench::KernelOptions kernel_options;
  CLI::App app("Times Phasor beside its peers and the hardware's limits.", "phasor-bench");
  app.add_flag("--json", report.json(), "Print JSON instead of a table");
  app.fallthrough();
  app.require_subcommand(0, 1);
  phasor::bench::AddKernelsCommand(app, kernel_options, report);
  phasor::bench::AddServingCommands(app, report);
  CLI11_PARSE(app, argc, argv);
  if (app.get_subcommands().empty()) phasor::bench::TimeKernels(kernel_options, report);
  return report.Finish();
}
