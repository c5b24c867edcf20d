#ifndef PHASOR_CLIENT_CLI_INPUTS_H_
#define PHASOR_CLIENT_CLI_INPUTS_H_

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/syntax.h"
#include "phasor/input.h"
#include "phasor/operations.h"

// The arrays that a command takes. Reading them blocks. Each class adds options to a Syntax, and
// must then stay where it is.
namespace phasor::cli {

// Arrays in an operation's order: each a .npy file or a --values list.
class OrderedInputs {
 public:
  void Declare(Syntax& syntax, std::string name, std::string help);

  // INVALID_ARGUMENT unless there are from `least` to `most`.
  absl::StatusOr<std::vector<Input>> Read(size_t least, size_t most) const;

 private:
  std::vector<std::function<absl::StatusOr<Array>()>> readers_;
};

// Arrays that have options of their own, such as `--wave FILE`.
class OptionalInputs {
 public:
  // Adds the option --NAME for the operation's input `name`.
  void Declare(Syntax& syntax, const std::string& name, std::string help);

  // Adds those that were given to `inputs`.
  absl::Status ReadInto(std::vector<Input>& inputs) const;

 private:
  std::map<std::string, std::string> sources_;
};

// Arguments of the form NAME=FILE, NAME=LIST or NAME=NUMBER.
class NamedInputs {
 public:
  void Declare(Syntax& syntax);

  const Scalars& numbers() const { return numbers_; }
  absl::StatusOr<std::vector<Input>> ReadArrays() const;

 private:
  absl::Status Take(const std::string& text);

  Scalars numbers_;
  std::map<std::string, std::string> sources_;
};

}  // namespace phasor::cli

#endif  // PHASOR_CLIENT_CLI_INPUTS_H_
