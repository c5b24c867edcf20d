#include "ops/program.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "ops/operations.h"
#include "ops/steps.h"
#include "ops/validate.h"

namespace phasor::ops {
namespace {

absl::StatusOr<Outputs> LowerStep(const v1::Step& step, const Context& context) {
  switch (step.operation_case()) {
    case v1::Step::kReshape:
      return LowerReshape(step.reshape(), context);
    case v1::Step::kTranspose:
      return LowerTranspose(step.transpose(), context);
    case v1::Step::kSlice:
      return LowerSlice(step.slice(), context);
    case v1::Step::kTake:
      return LowerTake(step.take(), context);
    case v1::Step::kPad:
      return LowerPad(step.pad(), context);
    case v1::Step::kShift:
      return LowerShift(step.shift(), context);
    case v1::Step::kCast:
      return LowerCast(step.cast(), context);
    case v1::Step::kGrid:
      return LowerGrid(step.grid(), context);
    case v1::Step::kReduce:
      return LowerReduce(step.reduce(), context);
    case v1::Step::kTopK:
      return LowerTopK(step.top_k(), context);
    case v1::Step::kHistogram:
      return LowerHistogram(step.histogram(), context);
    default:
      return LowerOperation(step, context);
  }
}

std::string DottedOutputName(const v1::Step& step, std::string_view output) {
  return absl::StrFormat("%s.%s", step.name(), output);
}

// The named values of a program, as its steps add them.
class ProgramBuilder {
 public:
  explicit ProgramBuilder(const Context& call) : call_(call) {}

  absl::Status Define(std::string_view name, plan::Value value) {
    constexpr size_t kLongestName = 256;
    if (name.size() > kLongestName) {
      return Invalid("the name %s is too long; use at most %d bytes", Quote(name), kLongestName);
    }
    if (scope_.emplace(name, value).second) return absl::OkStatus();
    return Invalid("the name %s is taken; give each input and step its own", Quote(name));
  }

  absl::StatusOr<plan::Value> Find(std::string_view name) const {
    const auto entry = scope_.find(name);
    if (entry != scope_.end()) return entry->second;
    return Invalid("no value is named %s; name an input or an earlier step", Quote(name));
  }

  bool Knows(std::string_view name) const { return scope_.contains(name); }

  // A step that `is_all` the program returns may run in rounds, as a call of its own may.
  absl::StatusOr<Outputs> AddStep(const v1::Step& step, bool is_all) {
    PHASOR_ASSIGN_OR_RETURN(const std::vector<NamedValue> inputs, InputsOf(step));
    const Context context = {.graph = call_.graph,
                             .limits = call_.limits,
                             .inputs = inputs,
                             .may_split_into_rounds = is_all,
                             .scope = &scope_};
    PHASOR_ASSIGN_OR_RETURN(Outputs outputs, LowerStep(step, context));
    PHASOR_RETURN_IF_ERROR(context.CheckResults(outputs));
    if (call_.graph.nodes().size() > call_.limits.program_nodes) {
      return absl::ResourceExhaustedError(absl::StrFormat(
          "the program has grown past %d array operations; split it into several calls",
          call_.limits.program_nodes));
    }
    if (step.name().empty()) return outputs;
    PHASOR_RETURN_IF_ERROR(Define(step.name(), outputs.front().value));
    for (const auto& [name, value] : outputs) {
      PHASOR_RETURN_IF_ERROR(Define(DottedOutputName(step, name), value));
    }
    return outputs;
  }

 private:
  absl::StatusOr<std::vector<NamedValue>> InputsOf(const v1::Step& step) const {
    PHASOR_RETURN_IF_ERROR(
        CheckArrayCount("inputs", step.inputs().size() + step.named_inputs().size()));
    std::vector<NamedValue> inputs;
    for (const auto& [name, source] : step.named_inputs()) {
      if (name.empty()) return Invalid("named_inputs has an empty key; use the input's name");
      PHASOR_ASSIGN_OR_RETURN(const plan::Value value, Find(source));
      inputs.push_back({name, value});
    }
    // A map's order varies from run to run, and equal programs must give equal graphs.
    std::ranges::sort(inputs, {}, &NamedValue::name);
    for (const std::string& source : step.inputs()) {
      PHASOR_ASSIGN_OR_RETURN(const plan::Value value, Find(source));
      inputs.push_back({"", value});
    }
    return inputs;
  }

  const Context& call_;
  Scope scope_;
};

absl::Status WithPlace(std::string_view place, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrFormat("%s: %s", place, status.message())};
}

std::string PlaceOfStep(int index, const v1::Step& step) {
  const std::string place = absl::StrCat("program.steps[", index, "]");
  return step.name().empty() ? place : absl::StrCat(place, " (", Quote(step.name()), ")");
}

void AddOutputsOfStep(const v1::Step& step, const Outputs& outputs, plan::Graph& graph) {
  for (const auto& [name, value] : outputs) {
    if (step.name().empty()) {
      graph.AddOutput(std::string(name), value);
    } else {
      graph.AddOutput(outputs.size() == 1 ? step.name() : DottedOutputName(step, name), value);
    }
  }
}

}  // namespace

absl::Status LowerProgram(const v1::Program& program, const Context& context) {
  const int count = program.steps_size();
  if (count > context.limits.program_steps || (count == 0 && program.outputs().empty())) {
    return Invalid("program.steps has %d entries; use 1 to %d", count,
                   context.limits.program_steps);
  }
  PHASOR_RETURN_IF_ERROR(CheckArrayCount("program.outputs", program.outputs().size()));

  ProgramBuilder builder(context);
  for (const auto& [name, value] : context.inputs) {
    if (name.empty()) return Invalid("program: an input has no name; name each as the steps do");
    PHASOR_RETURN_IF_ERROR(WithPlace("inputs", builder.Define(name, value)));
  }
  for (int i = 0; i < count; ++i) {
    const v1::Step& step = program.steps(i);
    const int checks = context.graph.check_count();
    const auto is_earlier = [&](const std::string& name) { return builder.Knows(name); };
    const absl::StatusOr<Outputs> outputs = builder.AddStep(
        step, i == count - 1 && std::ranges::none_of(program.outputs(), is_earlier));
    if (!outputs.ok()) return WithPlace(PlaceOfStep(i, step), outputs.status());
    if (context.graph.check_count() > checks) {
      context.graph.PrefixChecks(checks, PlaceOfStep(i, step) + ": ");
    }
    if (i == count - 1 && program.outputs().empty())
      AddOutputsOfStep(step, *outputs, context.graph);
  }
  for (const std::string& name : program.outputs()) {
    const absl::StatusOr<plan::Value> value = builder.Find(name);
    PHASOR_RETURN_IF_ERROR(WithPlace("program.outputs", value.status()));
    context.graph.AddOutput(name, *value);
  }
  return absl::OkStatus();
}

}  // namespace phasor::ops
