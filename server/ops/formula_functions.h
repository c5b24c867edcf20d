#ifndef PHASOR_OPS_FORMULA_FUNCTIONS_H_
#define PHASOR_OPS_FORMULA_FUNCTIONS_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ops/formula_types.h"

namespace phasor::ops {

// Applies a function, such as "arcsin", or an operator, such as "**", with NumPy's broadcasting.
// An error says what is wrong with the call, and leaves it to the caller to say where.
absl::StatusOr<Subformula> CallFunction(std::string_view name,
                                        absl::Span<const Subformula> arguments);

}  // namespace phasor::ops

#endif  // PHASOR_OPS_FORMULA_FUNCTIONS_H_
