#include "client/cli/inputs.h"

#include "absl/strings/str_cat.h"
#include "client/cli/values.h"
#include "client/files/file.h"
#include "client/load/load.h"

namespace phasor::cli {
namespace {

bool IsList(const std::string& source) {
  if (source.ends_with(".npy") || source.find('/') != std::string::npos) return false;
  return source.find_first_of(",[") != std::string::npos;
}

absl::Status ReadNamed(const std::map<std::string, std::string>& sources,
                       std::vector<Input>& inputs) {
  for (const auto& [name, source] : sources) {
    absl::StatusOr<Array> array =
        IsList(source) ? ParseValues(source) : load::ReadArrayFile(source);
    PHASOR_RETURN_IF_ERROR(files::AboutFile(name, array.status()));
    inputs.emplace_back(name, *std::move(array));
  }
  return absl::OkStatus();
}

}  // namespace

void OrderedInputs::Declare(Syntax& syntax, std::string name, std::string help) {
  const auto take_file = [this](const std::string& path) {
    readers_.emplace_back([path] { return load::ReadArrayFile(path); });
    return absl::OkStatus();
  };
  const auto take_values = [this](const std::string& text) {
    const absl::StatusOr<Array> array = ParseValues(text);
    readers_.emplace_back([array] { return absl::StatusOr<Array>(array); });
    return array.status();
  };
  syntax.Add({std::move(name), "FILE.npy", std::move(help), take_file}).repeats = true;
  syntax.Add({"--values", "LIST", "An input as 0,1,2 or [[1,2j],[3,4]], not a file", take_values})
      .repeats = true;
}

absl::StatusOr<std::vector<Input>> OrderedInputs::Read(size_t least, size_t most) const {
  if (readers_.size() < least || readers_.size() > most) {
    return absl::InvalidArgumentError(
        absl::StrCat("give ", least, least == most ? "" : absl::StrCat(" to ", most),
                     most == 1 ? " input, as" : " inputs, each", " a .npy file or --values 0,1,2; ",
                     readers_.size(), readers_.size() == 1 ? " was" : " were", " given"));
  }
  std::vector<Input> inputs;
  for (const auto& read : readers_) {
    PHASOR_ASSIGN_OR_RETURN(Array array, read());
    inputs.emplace_back(std::move(array));
  }
  return inputs;
}

void OptionalInputs::Declare(Syntax& syntax, const std::string& name, std::string help) {
  syntax.Add({"--" + name, "FILE.npy", std::move(help),
              [this, name](const std::string& text) { return Parse(text, sources_[name]); }});
}

absl::Status OptionalInputs::ReadInto(std::vector<Input>& inputs) const {
  return ReadNamed(sources_, inputs);
}

void NamedInputs::Declare(Syntax& syntax) {
  const auto take = [this](const std::string& text) { return Take(text); };
  syntax.Add({"INPUT", "NAME=VALUE", "A .npy file, a list such as 0,1,2, or a number", take})
      .repeats = true;
}

absl::Status NamedInputs::Take(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0 || equals + 1 == text.size()) {
    return absl::InvalidArgumentError(
        "write an input as NAME=VALUE, such as x=in.npy, and put -o before each output");
  }
  const std::string name = text.substr(0, equals);
  const std::string source = text.substr(equals + 1);
  if (numbers_.contains(name) || sources_.contains(name)) {
    return absl::InvalidArgumentError("that name has a value already; give it once");
  }
  if (const std::optional<Scalar> number = ParseNumber(source)) {
    numbers_[name] = *number;
  } else {
    sources_[name] = source;
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Input>> NamedInputs::ReadArrays() const {
  std::vector<Input> inputs;
  PHASOR_RETURN_IF_ERROR(ReadNamed(sources_, inputs));
  return inputs;
}

}  // namespace phasor::cli
