#ifndef PHASOR_TESTS_CONFORMANCE_CALL_TEXT_H_
#define PHASOR_TESTS_CONFORMANCE_CALL_TEXT_H_

#include <limits>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "conformance/harness.h"

// Shorthand for writing calls as text protos.
namespace phasor::test {

inline constexpr long double kWideNan = std::numeric_limits<long double>::quiet_NaN();
inline constexpr long double kWideInfinity = std::numeric_limits<long double>::infinity();

template <typename Range>
std::string ListText(const Range& numbers) {
  return absl::StrCat("[", absl::StrJoin(numbers, ", "), "]");
}

// An operation for a call or a step.
inline std::string FormulaText(const std::string& formula, const std::string& more = "") {
  return absl::StrCat("evaluate { formula: '", formula, "' ", more, " }");
}

inline std::string StepText(const std::string& name, const std::string& operation,
                            const std::vector<std::string>& inputs = {}) {
  std::string text = absl::StrCat("steps { name: '", name, "' ", operation);
  for (const std::string& input : inputs) absl::StrAppend(&text, " inputs: '", input, "'");
  return text + " }\n";
}

inline std::string ProgramText(const std::vector<std::string>& parts) {
  return absl::StrCat("program {\n", absl::StrJoin(parts, ""), "}");
}

// Runs a program of one step on one array, and returns the first output.
inline absl::StatusOr<HostArray> ComputeStep(const std::string& operation, const HostArray& input) {
  return Compute(ProgramText({StepText("y", operation, {"x"})}), {{"x", input}});
}

inline HostArray Vector(DType dtype, const WideVector& values) {
  return MakeArray(dtype, {std::ssize(values)}, values);
}

// 0, 1, 2 and so on, in C order.
inline HostArray Counting(DType dtype, const Shape& shape) {
  return GenerateArray(dtype, shape, [](int64_t i) { return Wide(i); });
}

}  // namespace phasor::test

#endif  // PHASOR_TESTS_CONFORMANCE_CALL_TEXT_H_
