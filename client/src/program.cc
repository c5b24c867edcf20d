#include "phasor/program.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "client/src/convert.h"
#include "client/src/program_access.h"
#include "google/protobuf/util/json_util.h"

namespace phasor {

Value Value::operator[](std::string_view output) const {
  return {absl::StrCat(*origin_, ".", std::string(output)), origin_};
}

absl::StatusOr<Program> Program::FromJson(std::string_view json) {
  constexpr size_t kLongestEcho = 300;
  google::protobuf::util::JsonParseOptions options;
  options.case_insensitive_enum_parsing = true;
  const std::string text(absl::StripPrefix({json.data(), json.size()}, "\xEF\xBB\xBF"));
  v1::Program message;
  if (const auto status = google::protobuf::util::JsonStringToMessage(text, &message, options);
      !status.ok()) {
    return absl::InvalidArgumentError("the JSON is not a phasor.v1.Program: " +
                                      std::string(status.message()).substr(0, kLongestEcho));
  }
  Program program;
  program.encoded_ = message.SerializeAsString();
  program.step_count_ = message.steps_size();
  return program;
}

Value Program::Apply(const Operation& operation, const Operands& operands) {
  v1::Program addition;
  v1::Step& step = *addition.add_steps();
  step.set_name(absl::StrCat("step_", ++step_count_));
  sdk::SetOperation(operation, step);
  for (const Operand& operand : operands.items) {
    if (operand.name.empty()) {
      step.add_inputs(NameFor(operand));
    } else if (!step.mutable_named_inputs()->insert({operand.name, NameFor(operand)}).second) {
      status_.Update(absl::InvalidArgumentError(
          absl::StrCat(step.name(), " has two operands named ", operand.name)));
    }
  }
  // Serialised messages merge when joined.
  encoded_ += addition.SerializeAsString();
  return Named(step.name());
}

Value Program::Evaluate(std::string formula, const Operands& operands, Scalars scalars) {
  return Apply(phasor::Evaluate{std::move(formula), std::move(scalars)}, operands);
}

Value Program::Constant(const Input& input) {
  const absl::StatusOr<Array> array =
      input.borrowed() ? Array::CopyOf(input.array().view()) : input.array();
  status_.Update(array.status());
  std::string name = absl::StrCat("constant_", constants_.size() + 1);
  constants_.emplace_back(name, array.value_or(Array()));
  return Named(std::move(name));
}

Value Program::Named(std::string name) {
  const auto origin = std::make_shared<const std::string>(name);
  origins_.insert(origin);
  return {std::move(name), origin};
}

absl::Status Program::CheckOwn(const Value& value) const {
  if (origins_.contains(value.origin_)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the value ", value.name(), " belongs to another program"));
}

std::string Program::NameFor(const Operand& operand) {
  const auto* value = std::get_if<Value>(&operand.source);
  if (value == nullptr) return Constant(std::get<Input>(operand.source)).name();
  status_.Update(CheckOwn(*value));
  return value->name();
}

absl::Status sdk::ProgramAccess::Export(const Program& program, const Values& outputs,
                                        v1::Program& message, std::vector<Input>& inputs) {
  PHASOR_RETURN_IF_ERROR(program.status_);
  if (!message.ParseFromString(program.encoded_)) {
    return absl::InvalidArgumentError("the program has a name or formula that is not UTF-8");
  }
  if (!outputs.items.empty()) message.clear_outputs();
  for (const Value& output : outputs.items) {
    PHASOR_RETURN_IF_ERROR(program.CheckOwn(output));
    message.add_outputs(output.name());
  }
  inputs.insert(inputs.end(), program.constants_.begin(), program.constants_.end());
  return absl::OkStatus();
}

}  // namespace phasor
