#include <limits>
#include <map>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

#include "ops/arrays.h"
#include "ops/formula_functions.h"
#include "ops/formula_lexer.h"
#include "ops/formula_parser.h"
#include "ops/formula_types.h"
#include "ops/operations.h"
#include "plan/elementwise.h"

namespace phasor::ops {
namespace {

std::optional<Number> BuiltInConstant(std::string_view name) {
  if (name == "pi") return std::numbers::pi;
  if (name == "e") return std::numbers::e;
  if (name == "inf") return std::numeric_limits<double>::infinity();
  if (name == "nan") return std::numeric_limits<double>::quiet_NaN();
  if (name == "True" || name == "False") return name == "True";
  return std::nullopt;
}

absl::StatusOr<Number> NumberOf(std::string_view name, const v1::Scalar& scalar) {
  switch (scalar.value_case()) {
    case v1::Scalar::kInteger:
      return Number(int64_t{scalar.integer()});
    case v1::Scalar::kReal:
      return Number(scalar.real());
    case v1::Scalar::kComplex:
      return Number(std::complex<double>(scalar.complex().real(), scalar.complex().imag()));
    default:
      return Invalid("scalar %s has no value; set its integer, real or complex", Quote(name));
  }
}

// Turns one formula into nodes. Borrows the request and the context.
class FormulaLowerer {
 public:
  FormulaLowerer(const v1::Evaluate& request, const Context& context, bool widen)
      : request_(request), context_(context), widen_(widen) {}

  absl::StatusOr<plan::Value> Build() {
    PHASOR_RETURN_IF_ERROR(NameInputs());
    PHASOR_ASSIGN_OR_RETURN(const std::vector<Instruction> code, ParseFormula(request_.formula()));
    for (const Instruction& instruction : code) {
      const absl::StatusOr<Subformula> result = Execute(instruction);
      if (absl::IsInvalidArgument(result.status())) {
        return FormulaError(request_.formula(), instruction.text,
                            std::string(result.status().message()));
      }
      PHASOR_RETURN_IF_ERROR(result.status());
      stack_.resize(stack_.size() - instruction.arity);
      stack_.push_back(*result);
    }
    return stack_.back().value;
  }

 private:
  absl::Status NameInputs() {
    for (const auto& [name, value] : context_.inputs) {
      if (name.empty()) {
        // A step's inputs by position are values of the program, and have their names there.
        if (context_.scope != nullptr) continue;
        return Invalid("evaluate: an input has no name; name each as the formula does");
      }
      if (request_.scalars().contains(std::string(name)) ||
          !names_.emplace(name, Array(value)).second) {
        return Invalid("evaluate: %s is given twice; give each array and scalar its own name",
                       Quote(name));
      }
    }
    return absl::OkStatus();
  }

  Subformula Array(plan::Value value) const {
    const bool widen = widen_ && plan::IsSingle(value.dtype());
    return {widen ? InPrecision(value, plan::DType::kComplex128) : value};
  }

  absl::StatusOr<Subformula> Execute(const Instruction& instruction) {
    switch (instruction.kind) {
      case Instruction::Kind::kNumber:
        return LiteralNumber(context_.graph, instruction.number);
      case Instruction::Kind::kName:
        return LookUp(instruction.text);
      default:
        return CallFunction(instruction.text, absl::MakeConstSpan(stack_).last(instruction.arity));
    }
  }

  absl::StatusOr<Subformula> LookUp(std::string_view name) {
    if (const auto known = names_.find(name); known != names_.end()) return known->second;
    const auto scalar = request_.scalars().find(std::string(name));
    if (scalar != request_.scalars().end()) {
      PHASOR_ASSIGN_OR_RETURN(const Number number, NumberOf(name, scalar->second));
      return names_[name] = NamedNumber(context_.graph, number);
    }
    if (context_.scope != nullptr) {
      const auto earlier = context_.scope->find(name);
      if (earlier != context_.scope->end()) return names_[name] = Array(earlier->second);
    }
    if (const auto constant = BuiltInConstant(name))
      return LiteralNumber(context_.graph, *constant);
    return Invalid("unknown name %s; %s", Quote(name),
                   name == "i" || name == "j" ? "write 1j for the imaginary unit"
                                              : "give an array or a scalar of that name");
  }

  const v1::Evaluate& request_;
  const Context& context_;
  bool widen_;
  std::map<std::string_view, Subformula> names_;
  std::vector<Subformula> stack_;
};

}  // namespace

absl::StatusOr<Outputs> LowerEvaluate(const v1::Evaluate& request, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(
      const plan::DType precision,
      ResolvePrecision("evaluate.dtype", request.dtype(), plan::DType::kComplex64));
  // Single precision narrows only the result: narrowed early, a phase from a grid would be lost.
  const bool widen = precision == plan::DType::kComplex128;
  PHASOR_ASSIGN_OR_RETURN(const plan::Value result,
                          FormulaLowerer(request, context, widen).Build());
  const bool as_it_is =
      request.dtype() == v1::DTYPE_UNSPECIFIED || result.dtype() == plan::DType::kBool;
  return SingleOutput(as_it_is ? result : InPrecision(result, precision));
}

}  // namespace phasor::ops
