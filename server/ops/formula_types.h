#ifndef PHASOR_OPS_FORMULA_TYPES_H_
#define PHASOR_OPS_FORMULA_TYPES_H_

#include <optional>

#include "absl/types/span.h"
#include "ops/formula_parser.h"
#include "plan/graph.h"

// The type rules of formulas: NumPy's, but with all integer arithmetic in int64.
namespace phasor::ops {

// A value within a formula.
struct Subformula {
  plan::Value value;

  // Made of numbers alone, with no array. It is computed in double precision or int64, and takes
  // on the precision of the array that it meets.
  bool weak = false;

  // Set for a real number that the formula spells out, and so is part of the plan.
  std::optional<double> literal;

  // Set for a weak integer that is known before anything runs. It may differ within a batch.
  std::optional<int64_t> integer;

  plan::DType dtype() const { return value.dtype(); }
};

// A number in the formula's text, and one given by name, which may differ within a batch.
Subformula LiteralNumber(plan::Graph& graph, const Number& number);
Subformula NamedNumber(plan::Graph& graph, const Number& number);

// The type that operands meet in: bool if all are, int64 for other integers, or an inexact type.
plan::DType CommonType(absl::Span<const Subformula> operands);

// The same for arithmetic, where bools are integers, and for functions, where both are float64.
plan::DType ArithmeticType(absl::Span<const Subformula> operands);
plan::DType InexactType(absl::Span<const Subformula> operands);

}  // namespace phasor::ops

#endif  // PHASOR_OPS_FORMULA_TYPES_H_
