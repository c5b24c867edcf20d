#ifndef PHASOR_CLIENT_CLI_VALUES_H_
#define PHASOR_CLIENT_CLI_VALUES_H_

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "phasor/array.h"
#include "phasor/operations.h"

// Numbers and arrays as they are typed on a command line.
namespace phasor::cli {

// Reads a number as Python writes it: 3, -2.5e-3, inf, 2j or (1-2j). `i` may stand for `j`, and
// true and false are 1 and 0.
std::optional<Scalar> ParseNumber(std::string_view text);

// Reads a list such as `0,1,2` or `[[1,2j],[3,4]]` into the first of bool, int64, float64 and
// complex128 that holds all of it. INVALID_ARGUMENT shows the part that is wrong.
absl::StatusOr<Array> ParseValues(std::string_view text);

}  // namespace phasor::cli

#endif  // PHASOR_CLIENT_CLI_VALUES_H_
