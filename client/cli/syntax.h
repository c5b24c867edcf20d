#ifndef PHASOR_CLIENT_CLI_SYNTAX_H_
#define PHASOR_CLIENT_CLI_SYNTAX_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "client/cli/text.h"

namespace phasor::cli {

// Each of these reads one option's text. An error says what to give instead.
absl::Status Parse(const std::string& text, std::string& value);
absl::Status Parse(const std::string& text, bool& value);
absl::Status Parse(const std::string& text, int& value);
absl::Status Parse(const std::string& text, int64_t& value);
absl::Status Parse(const std::string& text, double& value);

template <typename T>
absl::Status Parse(const std::string& text, std::optional<T>& value) {
  return Parse(text, value.emplace());
}

template <typename T>
absl::Status Parse(const std::string& text, std::vector<T>& values) {
  for (const std::string& item : SplitList(text)) {
    PHASOR_RETURN_IF_ERROR(Parse(item, values.emplace_back()));
  }
  return absl::OkStatus();
}

struct Option {
  std::string name;         // "--axes" or "-o,--output". One without a dash is positional.
  std::string placeholder;  // For its value, in the help. A flag has none.
  std::string help;
  // Called with each value, in the order of the command line. A flag's is "true".
  std::function<absl::Status(const std::string&)> take;
  std::string environment;  // The variable to read if the option is not given.
  bool required = false;
  bool repeats = false;
  int most_words = 1;  // How many values may follow the name, if that is given only once.
};

// The options of a command, bound to variables that must outlive it. Each method returns the new
// option, which may be changed until the next is added.
class Syntax {
 public:
  Option& Add(Option option) { return options_.emplace_back(std::move(option)); }

  template <typename T>
  Option& Value(std::string name, std::string placeholder, T& value, std::string help) {
    return Add({std::move(name), std::move(placeholder), std::move(help),
                [&value](const std::string& text) { return Parse(text, value); }});
  }

  Option& Flag(std::string name, bool& value, std::string help) {
    return Value(std::move(name), "", value, std::move(help));
  }

  template <typename T>
  Option& Choice(std::string name, T& value, std::vector<std::pair<std::string, T>> choices,
                 std::string help) {
    const std::string names = absl::StrJoin(
        choices, "|", [](std::string* text, const auto& choice) { *text += choice.first; });
    auto take = [&value, names, choices = std::move(choices)](const std::string& text) {
      for (const auto& [word, meaning] : choices) {
        if (word != text) continue;
        value = meaning;
        return absl::OkStatus();
      }
      return absl::InvalidArgumentError("give one of " + names);
    };
    return Add({std::move(name), names, std::move(help), std::move(take)});
  }

  const std::vector<Option>& options() const { return options_; }

 private:
  std::vector<Option> options_;
};

}  // namespace phasor::cli

#endif  // PHASOR_CLIENT_CLI_SYNTAX_H_
