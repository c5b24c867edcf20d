#include "ops/formula_lexer.h"

#include <algorithm>
#include <array>
#include <string>

#include "absl/strings/ascii.h"
#include "ops/validate.h"

namespace phasor::ops {
namespace {

bool IsWordCharacter(char c) { return absl::ascii_isalnum(c) || c == '_'; }

bool StartsNumber(std::string_view text) {
  const size_t first = text[0] == '.' ? 1 : 0;
  return first < text.size() && absl::ascii_isdigit(text[first]);
}

size_t NumberLength(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  size_t length = 1;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool follows_exponent = !is_hex && absl::ascii_tolower(text[length - 1]) == 'e';
    if (!IsWordCharacter(c) && c != '.' && !(follows_exponent && (c == '+' || c == '-'))) break;
  }
  return length;
}

size_t SymbolLength(std::string_view text) {
  constexpr std::array<std::string_view, 8> kPairs = {"**", "//", "<<", ">>",
                                                      "<=", ">=", "==", "!="};
  return std::ranges::find(kPairs, text.substr(0, 2)) == kPairs.end() ? 1 : 2;
}

}  // namespace

Token TakeToken(std::string_view& rest) {
  while (!rest.empty() && absl::ascii_isspace(rest.front())) rest.remove_prefix(1);
  Token token = {Token::Kind::kEnd, rest};
  if (rest.empty()) return token;
  if (StartsNumber(rest)) {
    token = {Token::Kind::kNumber, rest.substr(0, NumberLength(rest))};
  } else if (IsWordCharacter(rest.front())) {
    const size_t length = std::ranges::find_if_not(rest, IsWordCharacter) - rest.begin();
    token = {Token::Kind::kName, rest.substr(0, length)};
  } else {
    token = {Token::Kind::kSymbol, rest.substr(0, SymbolLength(rest))};
  }
  rest.remove_prefix(token.text.size());
  return token;
}

absl::Status FormulaError(std::string_view formula, std::string_view place,
                          std::string_view problem) {
  constexpr size_t kShownAround = 36;
  const size_t offset = place.data() - formula.data();
  const size_t before = std::min(offset, kShownAround);
  std::string excerpt(formula.substr(offset - before, before + kShownAround));
  for (char& c : excerpt) {
    if (!absl::ascii_isprint(c)) c = absl::ascii_isspace(c) ? ' ' : '?';
  }
  return Invalid("evaluate.formula, column %d: %s\n  %s\n  %s^", offset + 1, problem, excerpt,
                 std::string(before, ' '));
}

}  // namespace phasor::ops
