#include "client/cli/text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace phasor::cli {

std::string Trimmed(std::string_view text) {
  return std::string(absl::StripAsciiWhitespace({text.data(), text.size()}));
}

std::vector<std::string> SplitList(std::string_view text) {
  std::vector<std::string> parts = absl::StrSplit(std::string(text), ',');
  for (std::string& part : parts) absl::StripAsciiWhitespace(&part);
  return parts;
}

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 80;
  return absl::StrCat("\"", absl::Utf8SafeCHexEscape(std::string(text.substr(0, kLongest))),
                      text.size() > kLongest ? "..." : "", "\"");
}

}  // namespace phasor::cli
