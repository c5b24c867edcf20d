#include "bench/serving/operations.h"

#include <complex>
#include <functional>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "bench/serving/tally.h"
#include "phasor/client.h"

namespace phasor::bench {
namespace {

using Send = std::function<absl::StatusOr<Result>()>;

// The first quarter of the time only warms up, after a call that may wait for its plan.
absl::StatusOr<double> MedianMicroseconds(const Send& send, absl::Duration duration) {
  PHASOR_RETURN_IF_ERROR(send().status());
  const absl::Time start = absl::Now();
  Tally tally(start + duration / 4, absl::InfiniteFuture());
  for (absl::Time sent = start; sent < start + duration; sent = absl::Now()) {
    PHASOR_ASSIGN_OR_RETURN(const Result result, send());
    tally.Add(sent, result.timing());
  }
  return tally.Summarize().p50;
}

}  // namespace

void TimeOperations(const OperationOptions& options, Report& report) {
  const absl::StatusOr<Client> client = Connect(options.server);
  if (!client.ok()) return report.Fail("operations", client.status());
  const int64_t side = options.side;
  const std::vector<std::complex<float>> samples(side * side, {0.5F, 0.25F});
  const std::vector<float> reals(2 * side * side, 0.5F);
  const ArrayView x(samples, {side, side});
  const ArrayView a(absl::MakeConstSpan(reals).first(side * side), {side, side});
  const ArrayView b(absl::MakeConstSpan(reals).last(side * side), {side, side});
  Program program;
  const Value spectrum = program.Apply(Fft{.axes = {0, 1}}, program.Named("x"));
  const Value power = program.Evaluate("abs(f)**2", {{"f", spectrum}});

  const auto call = [&](const Operation& operation, const Inputs& inputs) -> Send {
    return [&client, operation, inputs] { return client->Run(operation, inputs); };
  };
  const std::vector<std::pair<std::string, Send>> calls = {
      {"Fft", call(Fft{.axes = {0, 1}}, x)},
      {"RealPairFft", call(RealPairFft{}, {{"a", a}, {"b", b}})},
      {"Chrestenson", call(Chrestenson{.radix = 2}, x)},
      {"GeneratePropagator",
       call(
           GeneratePropagator{
               .shape = {side, side}, .sampling = {1}, .wavelength = 0.5, .distance = 4},
           {})},
      {"Propagate",
       call(Propagate{.sampling = {1}, .wavelength = 0.5, .distance = 4, .periodic = true}, x)},
      {"Multislice",
       call(Multislice{.sampling = {1}, .wavelength = 0.5, .sigma = 1, .thickness = {4}},
            {{"potential", ArrayView(reals, {2, side, side})}})},
      {"Evaluate", call(Evaluate{.formula = "x*x"}, {{"x", x}})},
      {"Matrix2", call(Matrix2Op{.operation = Matrix2Op::Operation::kTrace},
                       ArrayView(samples, {side * side / 4, 2, 2}))},
      {"Run",
       [&] {
         return client->Run(program, power, {{"x", x}});
       }},
  };
  for (const auto& [rpc, send] : calls) {
    if (!options.rpc.empty() && rpc != options.rpc) continue;
    const absl::StatusOr<double> median = MedianMicroseconds(send, absl::Seconds(options.seconds));
    if (median.ok()) {
      report.Add({.name = rpc, .value = *median, .unit = "us"});
    } else {
      report.Fail(rpc, median.status());
    }
  }
}

}  // namespace phasor::bench
