#include "ops/context.h"

#include <algorithm>
#include <string>

#include "ops/validate.h"

namespace phasor::ops {
namespace {

std::string ListInputs(absl::Span<const std::string_view> names) {
  std::string list;
  for (const std::string_view name : names) list += (list.empty() ? "" : ", ") + Quote(name);
  return names.empty() ? "no arrays" : list;
}

}  // namespace

absl::Status Context::BindInto(std::string_view operation, absl::Span<const std::string_view> names,
                               size_t required,
                               absl::Span<std::optional<plan::Value>> values) const {
  if (inputs.size() > names.size()) {
    return Invalid("%s: too many inputs (%d); it takes %s", operation, inputs.size(),
                   ListInputs(names));
  }
  for (const auto& [name, value] : inputs) {
    if (name.empty()) continue;
    const size_t place = std::ranges::find(names, name) - names.begin();
    if (place == names.size()) {
      return Invalid("%s: no input is named %s; it takes %s", operation, Quote(name),
                     ListInputs(names));
    }
    if (values[place]) {
      return Invalid("%s: input %s is given twice; give it once", operation, Quote(name));
    }
    values[place] = value;
  }
  for (const auto& [name, value] : inputs) {
    if (name.empty()) *std::find(values.begin(), values.end(), std::nullopt) = value;
  }
  for (size_t i = 0; i < required; ++i) {
    if (!values[i]) {
      return Invalid("%s: input %s is missing; it takes %s", operation, Quote(names[i]),
                     ListInputs(names));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<plan::Value> Context::OnlyInput(std::string_view operation,
                                               std::string_view name) const {
  PHASOR_ASSIGN_OR_RETURN(const auto values, Bind(operation, {name}));
  return *values[0];
}

absl::Status Context::CheckResults(const Outputs& outputs) const {
  for (const NamedValue& output : outputs) {
    PHASOR_RETURN_IF_ERROR(CheckShape("the result", output.value.node().spec.shape));
  }
  return graph.status();
}

absl::Status Context::NoInputs(std::string_view operation) const {
  return BindInto(operation, {}, 0, {});
}

}  // namespace phasor::ops
