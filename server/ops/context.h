#ifndef PHASOR_OPS_CONTEXT_H_
#define PHASOR_OPS_CONTEXT_H_

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "ops/lower.h"
#include "plan/graph.h"

// What lowering functions share. Each has the form
//
//   absl::StatusOr<Outputs> LowerFft(const v1::Fft& fft, const Context& context);
//
// and serves an RPC and a step of a program alike. It checks everything that the functions of
// plan/ require, adds nodes to the graph, and returns its outputs in the protocol's order.
namespace phasor::ops {

// The name is borrowed, from the request or a literal.
struct NamedValue {
  std::string_view name;
  plan::Value value;
};

using Outputs = absl::InlinedVector<NamedValue, 2>;

using Scope = std::map<std::string, plan::Value, std::less<>>;

inline Outputs SingleOutput(plan::Value value) { return {{"output", value}}; }

struct Context {
  plan::Graph& graph;
  const Limits& limits;

  // In the caller's order, with an empty name if given by position. Each has at most kMaxRank axes
  // and kMaxElements elements, and may have none.
  absl::Span<const NamedValue> inputs;

  // Whether the call returns nothing but this operation's outputs.
  bool may_split_into_rounds = false;

  // For a step, the values that the program has named so far; else null.
  const Scope* scope = nullptr;

  // Matches `inputs` to an operation's `names`: those without a name take, in order, the names
  // that are left. Fails on an unknown, repeated or surplus input, or if one of the first
  // `required` is missing.
  template <size_t N>
  absl::StatusOr<std::array<std::optional<plan::Value>, N>> Bind(std::string_view operation,
                                                                 const std::string_view (&names)[N],
                                                                 size_t required = N) const {
    std::array<std::optional<plan::Value>, N> values;
    PHASOR_RETURN_IF_ERROR(BindInto(operation, names, required, absl::MakeSpan(values)));
    return values;
  }

  // The same for an operation that takes just one array, or none.
  absl::StatusOr<plan::Value> OnlyInput(std::string_view operation,
                                        std::string_view name = "input") const;
  absl::Status NoInputs(std::string_view operation) const;

  // The same for names that are known only at run time, with an empty slot in `values` for each.
  absl::Status BindInto(std::string_view operation, absl::Span<const std::string_view> names,
                        size_t required, absl::Span<std::optional<plan::Value>> values) const;

  // Fails if a lowering function made any value too large, or an output of too high a rank.
  absl::Status CheckResults(const Outputs& outputs) const;
};

}  // namespace phasor::ops

#endif  // PHASOR_OPS_CONTEXT_H_
