#include "client/cli/syntax.h"

#include <limits>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace phasor::cli {
namespace {

absl::Status Expect(bool parsed, const std::string& text, const std::string& what) {
  if (parsed) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(Quoted(text), " is not ", what));
}

template <typename T>
absl::Status ParseInteger(const std::string& text, T& value) {
  return Expect(absl::SimpleAtoi(text, &value), text,
                absl::StrCat("a whole number within 2^", std::numeric_limits<T>::digits, " of 0"));
}

}  // namespace

absl::Status Parse(const std::string& text, std::string& value) {
  if (text.empty()) return absl::InvalidArgumentError("give it a value");
  value = text;
  return absl::OkStatus();
}

absl::Status Parse(const std::string& text, bool& value) {
  return Expect(absl::SimpleAtob(text, &value), text, "true, false, 1 or 0");
}

absl::Status Parse(const std::string& text, int& value) { return ParseInteger(text, value); }

absl::Status Parse(const std::string& text, int64_t& value) { return ParseInteger(text, value); }

absl::Status Parse(const std::string& text, double& value) {
  return Expect(absl::SimpleAtod(text, &value), text, "a plain number such as 0.5 or 633e-9");
}

}  // namespace phasor::cli
