#include "conformance/harness.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <string_view>
#include <utility>

#include "backends/open_device.h"
#include "client/files/npy.h"
#include "google/protobuf/text_format.h"
#include "ops/dtype.h"
#include "support/run_graphs.h"

namespace phasor::test {
namespace {

std::string EnvironmentOr(const char* name, const char* fallback) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value == nullptr ? fallback : value;
}

absl::StatusOr<std::vector<absl::StatusOr<NamedArrays>>> RunTogether(
    const std::vector<Request>& requests, const RunOptions& options) {
  std::vector<plan::Graph> graphs(requests.size());
  std::vector<GraphTask> tasks(requests.size());
  for (size_t i = 0; i < requests.size(); ++i) {
    PHASOR_ASSIGN_OR_RETURN(graphs[i], LowerCall(requests[i], options.limits));
    tasks[i].graph = &graphs[i];
    for (const NamedArray& input : requests[i].inputs) tasks[i].inputs.push_back(&input.array);
  }
  PHASOR_ASSIGN_OR_RETURN(std::vector<TaskResult> results,
                          RunGraphs(TestDevice(), tasks, options.fuse));
  std::vector<absl::StatusOr<NamedArrays>> named(requests.size(), NamedArrays());
  for (size_t i = 0; i < results.size(); ++i) {
    if (!results[i].ok()) {
      named[i] = results[i].status();
      continue;
    }
    for (size_t j = 0; j < results[i]->size(); ++j) {
      named[i]->emplace_back(graphs[i].outputs()[j].name, std::move((*results[i])[j]));
    }
  }
  return named;
}

std::string Describe(const plan::ArraySpec& spec) {
  return std::string(plan::NameOf(spec.dtype)) + plan::ToString(spec.shape);
}

}  // namespace

device::Device& TestDevice() {
  // Never freed, since a GPU's runtime may shut down before static objects do.
  static device::Device* const device = [] {
    auto opened =
        backends::OpenDevice(EnvironmentOr("PHASOR_BACKEND", "cpu"),
                             std::stoll(EnvironmentOr("PHASOR_SHARED_MEMORY_LIMIT", "0")));
    if (opened.ok()) return opened->release();
    std::cerr << "PHASOR_BACKEND: " << opened.status() << '\n';
    std::_Exit(EXIT_FAILURE);
  }();
  return *device;
}

absl::StatusOr<plan::Graph> LowerCall(const Request& request, const ops::Limits& limits) {
  v1::Call call;
  if (!google::protobuf::TextFormat::ParseFromString(request.call, &call)) {
    return absl::FailedPreconditionError("not a text proto of a Call: " + request.call);
  }
  std::vector<plan::ArraySpec> specs;
  for (const auto& [name, array] : request.inputs) {
    call.add_inputs()->set_name(name);
    specs.push_back(array.spec);
  }
  return ops::Lower(call, specs, limits);
}

absl::StatusOr<NamedArrays> RunCall(std::string call, NamedArrays inputs,
                                    const RunOptions& options) {
  std::vector<Request> requests;
  requests.push_back({std::move(call), std::move(inputs)});
  return std::move(RunBatch(requests, options).front());
}

absl::StatusOr<HostArray> Compute(std::string call, NamedArrays inputs, const RunOptions& options) {
  PHASOR_ASSIGN_OR_RETURN(NamedArrays outputs,
                          RunCall(std::move(call), std::move(inputs), options));
  return std::move(outputs.front().array);
}

std::vector<absl::StatusOr<NamedArrays>> RunBatch(const std::vector<Request>& requests,
                                                  const RunOptions& options) {
  auto results = RunTogether(requests, options);
  if (results.ok()) return *std::move(results);
  return {requests.size(), results.status()};
}

testing::AssertionResult IsClose(const absl::StatusOr<HostArray>& actual,
                                 const plan::ArraySpec& spec, const WideVector& expected,
                                 std::optional<double> tolerance) {
  if (!actual.ok()) return testing::AssertionFailure() << actual.status();
  if (actual->spec != spec) {
    return testing::AssertionFailure() << Describe(actual->spec) << " is not " << Describe(spec);
  }
  const WideVector values = actual->values();
  const double error = RelativeError(values, expected);
  if (error <= tolerance.value_or(ToleranceFor(spec.dtype))) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "relative error " << error << " in " << Describe(spec)
                                     << "\n  actual: " << testing::PrintToString(values)
                                     << "\nexpected: " << testing::PrintToString(expected);
}

testing::AssertionResult IsExactly(const absl::StatusOr<HostArray>& actual,
                                   const plan::ArraySpec& spec, const WideVector& expected) {
  const auto same = [](Wide a, Wide b) { return a == b || (a != a && b != b); };
  if (actual.ok() && actual->spec == spec && std::ranges::equal(actual->values(), expected, same)) {
    return testing::AssertionSuccess();
  }
  return IsClose(actual, spec, expected, /*tolerance=*/-1);
}

HostArray LoadNpy(const std::filesystem::path& path) {
  const files::Array array = files::ReadNpy(path).value();
  return {{ops::FromProto(array.dtype).value(), Shape(array.shape.begin(), array.shape.end())},
          {reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size()}};
}

std::optional<std::filesystem::path> FindCases(const std::string& name) {
  std::filesystem::path folder = EnvironmentOr("PHASOR_CASES", "../shared/cases");
  folder /= name;
  if (!std::filesystem::is_directory(folder)) return std::nullopt;
  return folder;
}

}  // namespace phasor::test
