#ifndef PHASOR_TESTS_CONFORMANCE_HARNESS_H_
#define PHASOR_TESTS_CONFORMANCE_HARNESS_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "device/device.h"
#include "gtest/gtest.h"
#include "ops/lower.h"
#include "support/host_array.h"
#include "support/oracles.h"
#include "support/status_matchers.h"

// Runs calls in this process, on the back end that PHASOR_BACKEND names: cpu by default, or cuda.
// PHASOR_SHARED_MEMORY_LIMIT caps a GPU block's shared memory, in bytes.
namespace phasor::test {

using plan::DType;
using plan::Shape;

// An input, by position or by name, or an output.
struct NamedArray {
  NamedArray(HostArray array) : array(std::move(array)) {}  // NOLINT(google-explicit-constructor)
  NamedArray(std::string name, HostArray array) : name(std::move(name)), array(std::move(array)) {}

  std::string name;
  HostArray array;
};
using NamedArrays = std::vector<NamedArray>;

struct Request {
  std::string call;  // A v1::Call without its inputs, as a text proto: "fft { inverse: true }".
  NamedArrays inputs;
};

struct RunOptions {
  bool fuse = true;
  ops::Limits limits;
};

// The back end under test, opened on first use. Ends the program if it cannot be.
device::Device& TestDevice();

// Validates and lowers a call without running it.
absl::StatusOr<plan::Graph> LowerCall(const Request& request, const ops::Limits& limits = {});

// Runs one call and returns all its outputs, or just the first.
absl::StatusOr<NamedArrays> RunCall(std::string call, NamedArrays inputs = {},
                                    const RunOptions& options = {});
absl::StatusOr<HostArray> Compute(std::string call, NamedArrays inputs = {},
                                  const RunOptions& options = {});

// Runs calls in one launch, and returns a result for each. All fail if their keys differ.
std::vector<absl::StatusOr<NamedArrays>> RunBatch(const std::vector<Request>& requests,
                                                  const RunOptions& options = {});

// Whether `actual` has this dtype and shape, and a relative L2 error of at most `tolerance`, by
// default ToleranceFor(dtype). For EXPECT_TRUE.
testing::AssertionResult IsClose(const absl::StatusOr<HostArray>& actual,
                                 const plan::ArraySpec& spec, const WideVector& expected,
                                 std::optional<double> tolerance = std::nullopt);

// The same with no tolerance, where a NaN equals a NaN.
testing::AssertionResult IsExactly(const absl::StatusOr<HostArray>& actual,
                                   const plan::ArraySpec& spec, const WideVector& expected);

// The folder `name` of the reference cases, in $PHASOR_CASES or ../shared/cases, if it is there.
std::optional<std::filesystem::path> FindCases(const std::string& name);

// Reads a .npy file, which must be there.
HostArray LoadNpy(const std::filesystem::path& path);

}  // namespace phasor::test

#endif  // PHASOR_TESTS_CONFORMANCE_HARNESS_H_
