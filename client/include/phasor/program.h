#ifndef PHASOR_PROGRAM_H_
#define PHASOR_PROGRAM_H_

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "phasor/input.h"
#include "phasor/operations.h"

namespace phasor {
namespace sdk {
struct ProgramAccess;
}  // namespace sdk

// Stands for an array inside the Program that made it, and inside copies of that Program.
class Value {
 public:
  // Another output of the same step, such as `top["indices"]`.
  Value operator[](std::string_view output) const;

  // As errors and results spell it.
  const std::string& name() const { return name_; }

 private:
  friend class Program;

  Value(std::string name, std::shared_ptr<const std::string> origin)
      : name_(std::move(name)), origin_(std::move(origin)) {}

  std::string name_;
  std::shared_ptr<const std::string> origin_;  // Its address tells one program's from another's.
};

// This type exists to be converted to.
// NOLINTBEGIN(google-explicit-constructor,bugprone-forwarding-reference-overload)

// What a step takes: a Value or any Input, optionally under the operation's name for it.
struct Operand {
  Operand(Value value) : source(std::move(value)) {}

  template <std::convertible_to<Input> T>
  Operand(T&& input) : source(Input(std::forward<T>(input))) {
    name = std::get<Input>(source).name();
  }

  Operand(std::string name, Operand operand)
      : name(std::move(name)), source(std::move(operand.source)) {}

  std::string name;
  std::variant<Value, Input> source;
};

// NOLINTEND(google-explicit-constructor,bugprone-forwarding-reference-overload)

using Operands = List<Operand>;
using Values = List<Value>;

// Steps that run on the worker as one call, fused where they can be. A Program holds its arrays,
// and copies those that it would only borrow. Building never fails: Client::Run reports mistakes.
// Any number of threads may run one Program while none changes it.
class Program {
 public:
  // Reads a phasor.v1.Program in protobuf's JSON form. Client::Run takes its inputs by name.
  static absl::StatusOr<Program> FromJson(std::string_view json);

  // Adds a step, and returns its first output.
  Value Apply(const Operation& operation, const Operands& operands = {});

  // Adds a formula: `Evaluate("a * exp(1j * k * x)", {{"a", a}, {"x", x}}, {{"k", 2.5}})`.
  Value Evaluate(std::string formula, const Operands& operands = {}, Scalars scalars = {});

  // Adds an array, so that several steps can use it and it is sent once.
  Value Constant(const Input& input);

  // Refers to an input that Client::Run will be given under `name`, or to a step read from JSON.
  Value Named(std::string name);

 private:
  friend struct sdk::ProgramAccess;

  absl::Status CheckOwn(const Value& value) const;
  std::string NameFor(const Operand& operand);

  std::string encoded_;  // A serialised phasor.v1.Program.
  int step_count_ = 0;
  std::vector<Input> constants_;
  std::unordered_set<std::shared_ptr<const std::string>> origins_;
  absl::Status status_;  // The first mistake made in building.
};

}  // namespace phasor

#endif  // PHASOR_PROGRAM_H_
