#include "bench/serving/operations.h"

#include <filesystem>
#include <functional>
#include <map>

#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "bench/serving/tally.h"
#include "client/load/load.h"
#include "phasor/client.h"

namespace phasor::bench {
namespace {

using Send = std::function<absl::StatusOr<Result>()>;

absl::StatusOr<Send> SenderFor(const OperationOptions& options, const Client& client,
                               const Inputs& inputs) {
  if (options.rpc == "Run") {
    if (options.program.empty()) return absl::InvalidArgumentError("give its JSON with --program");
    PHASOR_ASSIGN_OR_RETURN(const Program program, load::ReadProgram(options.program));
    return [=] { return client.Run(program, Values(), inputs); };
  }
  const Shape square = {options.side, options.side};
  const std::map<std::string, Operation> operations = {
      {"Fft", Fft{.axes = {0, 1}}},
      {"RealPairFft", RealPairFft{}},
      {"Chrestenson", Chrestenson{.radix = 2}},
      {"GeneratePropagator",
       GeneratePropagator{.shape = square, .sampling = {1}, .wavelength = 0.5, .distance = 4}},
      {"Propagate", Propagate{.sampling = {1}, .wavelength = 0.5, .distance = 4, .periodic = true}},
      {"Multislice", Multislice{.sampling = {1}, .wavelength = 0.5, .sigma = 1, .thickness = {4}}},
      {"Evaluate", Evaluate{.formula = "x*x"}},
      {"Matrix2", Matrix2Op{.operation = Matrix2Op::Operation::kTrace}},
  };
  const auto found = operations.find(options.rpc);
  if (found == operations.end()) return absl::InvalidArgumentError("no RPC has that name");
  return [client, inputs, operation = found->second] { return client.Run(operation, inputs); };
}

// The first quarter of the time only warms up, after a call that may wait for its plan.
absl::StatusOr<double> MedianMicroseconds(const Send& send, absl::Duration duration) {
  constexpr int kLeastCalls = 3;
  PHASOR_RETURN_IF_ERROR(send().status());
  const absl::Time start = absl::Now();
  Tally tally(start + duration / 4, absl::InfiniteFuture());
  for (int calls = 0; calls < kLeastCalls || absl::Now() < start + duration; ++calls) {
    const absl::Time sent = absl::Now();
    PHASOR_ASSIGN_OR_RETURN(const Result result, send());
    tally.Add(sent, result.timing());
  }
  return tally.Summarize().p50;
}

absl::StatusOr<double> Measure(const OperationOptions& options) {
  PHASOR_ASSIGN_OR_RETURN(const Client client, Connect(options.server));
  std::vector<Array> arrays;
  Inputs inputs;
  for (const std::filesystem::path path : options.inputs) {
    PHASOR_ASSIGN_OR_RETURN(const Array array, load::ReadArrayFile(path));
    // Borrowed, as a caller's own vector would be.
    inputs.items.emplace_back(path.stem().string(), arrays.emplace_back(array).view());
  }
  PHASOR_ASSIGN_OR_RETURN(const Send send, SenderFor(options, client, inputs));
  return MedianMicroseconds(send, absl::Seconds(options.seconds));
}

}  // namespace

void TimeOperation(const OperationOptions& options, Report& report) {
  const absl::StatusOr<double> median = Measure(options);
  if (!median.ok()) return report.Fail(options.rpc, median.status());
  report.Add({.name = options.rpc, .value = *median, .unit = "us"});
}

}  // namespace phasor::bench
