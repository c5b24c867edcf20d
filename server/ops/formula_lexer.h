#ifndef PHASOR_OPS_FORMULA_LEXER_H_
#define PHASOR_OPS_FORMULA_LEXER_H_

#include <string_view>

#include "absl/status/status.h"

namespace phasor::ops {

struct Token {
  enum class Kind { kEnd, kName, kNumber, kSymbol };

  Kind kind = Kind::kEnd;
  std::string_view text;  // Within the formula; empty at its end.
};

// Removes the next token from `rest`. Never fails: a number takes in any letters that touch it,
// and any other character is a symbol, so that the parser can say what is wrong with either.
Token TakeToken(std::string_view& rest);

// INVALID_ARGUMENT that gives `problem` and points at `place`, which lies within `formula`.
absl::Status FormulaError(std::string_view formula, std::string_view place,
                          std::string_view problem);

}  // namespace phasor::ops

#endif  // PHASOR_OPS_FORMULA_LEXER_H_
