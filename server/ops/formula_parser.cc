#include "ops/formula_parser.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/charconv.h"
#include "base/status_macros.h"
#include "ops/formula_lexer.h"
#include "ops/validate.h"

namespace phasor::ops {
namespace {

constexpr int kComparisonLevel = 1;

// How tightly a binary operator other than ** binds; 0 for any other token.
int LevelOf(std::string_view symbol) {
  constexpr auto kLevels = std::to_array<std::pair<std::string_view, int>>({{"<", 1},
                                                                            {"<=", 1},
                                                                            {">", 1},
                                                                            {">=", 1},
                                                                            {"==", 1},
                                                                            {"!=", 1},
                                                                            {"|", 2},
                                                                            {"^", 3},
                                                                            {"&", 4},
                                                                            {"<<", 5},
                                                                            {">>", 5},
                                                                            {"+", 6},
                                                                            {"-", 6},
                                                                            {"*", 7},
                                                                            {"/", 7},
                                                                            {"//", 7},
                                                                            {"%", 7}});
  const auto* entry = std::ranges::find(kLevels, symbol, [](const auto& e) { return e.first; });
  return entry == kLevels.end() ? 0 : entry->second;
}

std::optional<Number> ReadInteger(std::string_view digits, int base) {
  int64_t value = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::optional<Number> ReadNumber(std::string_view spelling) {
  std::string text = absl::AsciiStrToLower(std::string(spelling));
  std::erase(text, '_');
  if (text.starts_with("0x")) return ReadInteger(std::string_view(text).substr(2), 16);
  if (text.starts_with("0b")) return ReadInteger(std::string_view(text).substr(2), 2);
  if (std::ranges::all_of(text, absl::ascii_isdigit)) return ReadInteger(text, 10);
  const bool imaginary = text.back() == 'j';
  const char* const end = text.data() + text.size() - (imaginary ? 1 : 0);
  double value = 0;
  const auto [stop, error] = absl::from_chars(text.data(), end, value);
  // As in Python, a float that is too small is 0.
  if (stop != end || (error != std::errc() && value != 0)) return std::nullopt;
  return imaginary ? Number(std::complex<double>(0, value)) : Number(value);
}

// Recursive descent. Every cycle of calls passes through Unary, which bounds the depth.
// NOLINTBEGIN(misc-no-recursion)
class FormulaParser {
 public:
  explicit FormulaParser(std::string_view formula) : formula_(formula), rest_(formula) {
    Advance();
  }

  absl::StatusOr<std::vector<Instruction>> Parse() && {
    PHASOR_RETURN_IF_ERROR(Binary(kComparisonLevel));
    if (next_.kind != Token::Kind::kEnd) return Expected("an operator");
    return std::move(code_);
  }

 private:
  std::string_view Advance() { return std::exchange(next_, TakeToken(rest_)).text; }

  bool Accept(std::string_view symbol) {
    if (next_.text != symbol) return false;
    Advance();
    return true;
  }

  absl::Status Error(std::string_view problem) const {
    return FormulaError(formula_, next_.text, problem);
  }

  absl::Status Expected(std::string_view what) const {
    const std::string_view found = next_.text;
    if (found.empty()) return Error(absl::StrFormat("expected %s, but the formula ends", what));
    if (found == "and" || found == "or" || found == "not") {
      return Error("use &, | and ~ in place of and, or and not, with comparisons in brackets");
    }
    return Error(absl::StrFormat("expected %s, but found %s", what, Quote(found)));
  }

  void Call(std::string_view function, int arity) {
    code_.push_back({Instruction::Kind::kCall, function, arity});
  }

  absl::Status Binary(int lowest_level) {
    PHASOR_RETURN_IF_ERROR(Unary());
    for (int level = 0; (level = LevelOf(next_.text)) >= lowest_level;) {
      const std::string_view symbol = Advance();
      PHASOR_RETURN_IF_ERROR(Binary(level + 1));
      Call(symbol, 2);
      if (level == kComparisonLevel && LevelOf(next_.text) == kComparisonLevel) {
        return Error("comparisons do not chain; write (a < b) & (b < c)");
      }
    }
    return absl::OkStatus();
  }

  absl::Status Unary() {
    if (depth_ > kMaxFormulaDepth) {
      return Error(absl::StrFormat("nested more than %d deep; split the formula into steps",
                                   kMaxFormulaDepth));
    }
    ++depth_;
    if (next_.text == "-" || next_.text == "+" || next_.text == "~") {
      const std::string_view sign = Advance();
      PHASOR_RETURN_IF_ERROR(Unary());
      Call(sign, 1);
    } else {
      PHASOR_RETURN_IF_ERROR(Power());
    }
    --depth_;
    return absl::OkStatus();
  }

  absl::Status Power() {
    PHASOR_RETURN_IF_ERROR(Primary());
    while (Accept(".")) PHASOR_RETURN_IF_ERROR(Attribute());
    if (next_.text != "**") return absl::OkStatus();
    const std::string_view symbol = Advance();
    PHASOR_RETURN_IF_ERROR(Unary());
    Call(symbol, 2);
    return absl::OkStatus();
  }

  static bool IsPart(std::string_view name) { return name == "real" || name == "imag"; }
  static bool IsMethod(std::string_view name) { return name == "conj" || name == "conjugate"; }

  absl::Status Attribute() {
    if (!IsPart(next_.text) && !IsMethod(next_.text)) return Expected("real, imag or conj()");
    const std::string_view name = Advance();
    if (IsMethod(name) && !(Accept("(") && Accept(")"))) return Expected("\"()\"");
    Call(name, 1);
    return absl::OkStatus();
  }

  absl::Status Primary() {
    if (next_.kind == Token::Kind::kName && next_.text != "not") return NameOrCall();
    if (next_.kind == Token::Kind::kNumber) return Literal();
    if (!Accept("(")) return Expected("a number, a name or \"(\"");
    PHASOR_RETURN_IF_ERROR(Binary(kComparisonLevel));
    return Accept(")") ? absl::OkStatus() : Expected("an operator or \")\"");
  }

  absl::Status Literal() {
    const std::optional<Number> number = ReadNumber(next_.text);
    if (!number) {
      return Error(Quote(next_.text) +
                   " is not a number that int64 or float64 holds; write one like 2, 1e-3 or 1j, "
                   "and * for a product");
    }
    code_.push_back({Instruction::Kind::kNumber, Advance(), 0, *number});
    return absl::OkStatus();
  }

  // Drops a leading "np.", and joins "step.output".
  std::string_view DottedName() {
    std::string_view name = Advance();
    std::string_view ahead = rest_;
    const Token member = TakeToken(ahead);
    if (next_.text != "." || member.kind != Token::Kind::kName) return name;
    const bool is_module = name == "np" || name == "numpy";
    if (!is_module && (IsPart(member.text) || IsMethod(member.text))) return name;
    Advance();
    Advance();
    return is_module ? member.text : std::string_view(name.begin(), member.text.end());
  }

  absl::Status NameOrCall() {
    const std::string_view name = DottedName();
    if (!Accept("(")) {
      code_.push_back({Instruction::Kind::kName, name});
      return absl::OkStatus();
    }
    int arity = 0;
    while (!Accept(")")) {
      PHASOR_RETURN_IF_ERROR(Binary(kComparisonLevel));
      ++arity;
      if (!Accept(",") && next_.text != ")") return Expected("an operator, \",\" or \")\"");
    }
    Call(name, arity);
    return absl::OkStatus();
  }

  std::string_view formula_;
  std::string_view rest_;
  Token next_;
  int depth_ = 0;
  std::vector<Instruction> code_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

absl::StatusOr<std::vector<Instruction>> ParseFormula(std::string_view formula) {
  if (formula.size() > kMaxFormulaLength) {
    return Invalid("evaluate.formula has %d bytes; use at most %d, or split it into steps",
                   formula.size(), kMaxFormulaLength);
  }
  return FormulaParser(formula).Parse();
}

}  // namespace phasor::ops
