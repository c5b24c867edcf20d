#include "ops/lower.h"

#include <string>

#include "absl/container/inlined_vector.h"
#include "base/status_macros.h"
#include "ops/context.h"
#include "ops/operations.h"
#include "ops/program.h"
#include "ops/validate.h"

namespace phasor::ops {

absl::StatusOr<plan::Graph> Lower(const v1::Call& call, absl::Span<const plan::ArraySpec> inputs,
                                  const Limits& limits) {
  if (inputs.size() != call.inputs_size()) {
    return Invalid("inputs: %d are named but %d are described", call.inputs_size(), inputs.size());
  }
  PHASOR_RETURN_IF_ERROR(CheckArrayCount("inputs", inputs.size()));
  plan::Graph graph;
  absl::InlinedVector<NamedValue, 4> values;
  for (int i = 0; i < call.inputs_size(); ++i) {
    PHASOR_RETURN_IF_ERROR(CheckShape("an input's shape", inputs[i].shape));
    values.push_back({call.inputs(i).name(), graph.Input(inputs[i])});
  }
  const Context context = {
      .graph = graph, .limits = limits, .inputs = values, .may_split_into_rounds = true};
  if (call.has_program()) {
    PHASOR_RETURN_IF_ERROR(LowerProgram(call.program(), context));
    return graph;
  }
  PHASOR_ASSIGN_OR_RETURN(const Outputs outputs, LowerOperation(call, context));
  PHASOR_RETURN_IF_ERROR(context.CheckResults(outputs));
  for (const auto& [name, value] : outputs) {
    graph.AddOutput(std::string(name), value);
  }
  return graph;
}

}  // namespace phasor::ops
