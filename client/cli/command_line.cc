#include "client/cli/command_line.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "absl/strings/str_cat.h"

namespace phasor::cli {
namespace {

using Bindings = std::map<const CLI::Option*, const Option*>;

// CLI11 would take a formula such as `-x**2` for an option. This hides its minus from it.
constexpr char kShield = '\x1f';

bool IsNegatedFormula(const std::string& word) {
  return word.size() > 1 && word[0] == '-' && word[1] != '-' && word != "-o" && word != "-h";
}

// Returns the words as CLI11 wants them: last first.
std::vector<std::string> Prepare(const std::vector<std::string>& words) {
  constexpr std::string_view kNamedValues = "=--values";
  std::vector<std::string> prepared;
  bool in_eval = false;
  for (const std::string& word : words) {
    if (!prepared.empty() && prepared.back().ends_with(kNamedValues)) {
      prepared.back().replace(prepared.back().rfind('=') + 1, std::string::npos, "[" + word + "]");
    } else {
      prepared.push_back(in_eval && IsNegatedFormula(word) ? kShield + word : word);
    }
    in_eval = in_eval || word == "eval";
  }
  std::ranges::reverse(prepared);
  return prepared;
}

bool IsRepeated(const CLI::Option& option, const std::vector<std::string>& words) {
  const auto names_it = [&](const std::string& word) {
    const size_t name_size = word.starts_with("--") ? word.find('=') : 2;
    return word.starts_with('-') && option.check_name(word.substr(0, name_size));
  };
  return std::ranges::count_if(words, names_it) > 1;
}

void Declare(const Syntax& syntax, const std::vector<std::string>& words, CLI::App& app,
             Bindings& bindings) {
  for (const Option& option : syntax.options()) {
    const bool positional = !option.name.starts_with('-');
    const std::string help = option.environment.empty()
                                 ? option.help
                                 : absl::StrCat(option.help, " [", option.environment, "]");
    CLI::Option* declared = nullptr;
    if (option.placeholder.empty() && !positional) {
      declared = app.add_flag(option.name)->description(help);
    } else {
      declared = app.add_option(option.name)->description(help);
      declared->expected(1, IsRepeated(*declared, words) ? 1 : option.most_words);
      declared->type_name(option.placeholder);
      declared->option_text(option.placeholder + (option.required ? " (required)" : " "));
    }
    if (option.repeats) declared->take_all()->allow_extra_args(positional);
    bindings[declared->required(option.required)] = &option;
  }
}

absl::Status Give(const Option& option, const std::string& source, std::string text) {
  if (text.starts_with(kShield)) text.erase(0, 1);
  const absl::Status status = option.take(text);
  if (status.ok()) return absl::OkStatus();
  return {status.code(), absl::StrCat(source, " is ", Quoted(text), ": ", status.message())};
}

absl::Status GiveValues(const CLI::App& app, const Bindings& bindings) {
  std::map<const CLI::Option*, size_t> given;
  for (const CLI::Option* declared : app.parse_order()) {
    const auto binding = bindings.find(declared);
    if (binding == bindings.end()) continue;
    const std::string& text = declared->results()[given[declared]++];
    PHASOR_RETURN_IF_ERROR(Give(*binding->second, declared->get_name(), text));
  }
  return absl::OkStatus();
}

absl::Status GiveEnvironment(const Bindings& bindings) {
  for (const auto& [declared, option] : bindings) {
    if (option->environment.empty() || !declared->empty()) continue;
    const char* text = std::getenv(option->environment.c_str());
    if (text && *text != '\0') PHASOR_RETURN_IF_ERROR(Give(*option, option->environment, text));
  }
  return absl::OkStatus();
}

absl::Status UsageError(const CLI::App& app, const std::string& problem) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  return absl::InvalidArgumentError(absl::StrCat(
      problem, "; see phasor ", chosen.empty() ? "" : chosen[0]->get_name() + " ", "--help"));
}

}  // namespace

absl::StatusOr<Command*> ParseCommandLine(const std::vector<std::string>& words,
                                          const Syntax& common, const Commands& commands) {
  CLI::App app("Runs Fourier transforms, spectra, formulas and wave optics on a Phasor worker.",
               "phasor");
  app.require_subcommand(0, 1)->fallthrough();
  app.set_version_flag("--version", "phasor " PHASOR_VERSION);
  Bindings bindings;
  Declare(common, words, app, bindings);
  for (const std::unique_ptr<Command>& command : commands) {
    Declare(command->syntax(), words, *app.add_subcommand(command->name(), command->summary()),
            bindings);
  }

  try {
    app.parse(Prepare(words));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    std::string problem = error.what();
    std::erase(problem, kShield);
    return UsageError(app, problem);
  }

  for (const std::unique_ptr<Command>& command : commands) {
    if (!app.got_subcommand(command->name())) continue;
    PHASOR_RETURN_IF_ERROR(GiveEnvironment(bindings));
    PHASOR_RETURN_IF_ERROR(GiveValues(app, bindings));
    PHASOR_RETURN_IF_ERROR(GiveValues(*app.get_subcommand(command->name()), bindings));
    return command.get();
  }
  return UsageError(app, "give a command, such as fft");
}

}  // namespace phasor::cli
