#ifndef PHASOR_OPS_FORMULA_PARSER_H_
#define PHASOR_OPS_FORMULA_PARSER_H_

#include <complex>
#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"

namespace phasor::ops {

inline constexpr int kMaxFormulaLength = 4096;  // In bytes.
inline constexpr int kMaxFormulaDepth = 64;     // Of brackets, calls, signs and exponents.

// A number as Python has them.
using Number = std::variant<bool, int64_t, double, std::complex<double>>;

// One step of a formula in postfix order.
struct Instruction {
  enum class Kind {
    kNumber,  // Pushes `number`.
    kName,    // Pushes the value that `text` names, which may be dotted.
    kCall,    // Applies the function or operator `text` to the last `arity` values.
  };

  Kind kind = Kind::kNumber;
  std::string_view text;  // Within the formula.
  int arity = 0;
  Number number;
};

// Parses an expression with Python's spelling and precedence, without looking up any name. The
// instructions borrow `formula`, and leave one value. A mistake is INVALID_ARGUMENT with its
// column.
absl::StatusOr<std::vector<Instruction>> ParseFormula(std::string_view formula);

}  // namespace phasor::ops

#endif  // PHASOR_OPS_FORMULA_PARSER_H_
