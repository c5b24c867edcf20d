#include "ops/formula_functions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "absl/container/inlined_vector.h"
#include "base/status_macros.h"
#include "ops/arrays.h"
#include "ops/validate.h"
#include "phasor/elementwise.h"
#include "plan/elementwise.h"

namespace phasor::ops {
namespace {

using plan::DType;
using plan::Op;
using plan::Value;
using Arguments = absl::Span<const Subformula>;

Value ApplyAs(Op op, Arguments arguments, DType dtype) {
  absl::InlinedVector<Value, 2> operands;
  for (const Subformula& argument : arguments)
    operands.push_back(plan::Cast(argument.value, dtype));
  return plan::Apply(op, operands);
}

template <Op kOp>
Value InCommonType(Arguments x) {
  return ApplyAs(kOp, x, CommonType(x));
}

// Integers of one type need no widening to be told apart.
template <Op kOp>
Value Compared(Arguments x) {
  return ApplyAs(kOp, x, x[0].dtype() == x[1].dtype() ? x[0].dtype() : CommonType(x));
}

template <Op kOp>
Value InArithmetic(Arguments x) {
  return ApplyAs(kOp, x, ArithmeticType(x));
}

template <Op kOp>
Value InFloats(Arguments x) {
  return ApplyAs(kOp, x, InexactType(x));
}

template <Op kOp>
Value Swapped(Arguments x) {
  return InArithmetic<kOp>({x[1], x[0]});
}

Value Unchanged(Arguments x) { return plan::Cast(x[0].value, ArithmeticType(x)); }

// A real factor stays real: made complex, its zero would turn an infinite part into NaN.
Value Product(Arguments x) {
  if (plan::IsComplex(x[0].dtype()) == plan::IsComplex(x[1].dtype())) {
    return InArithmetic<Op::kMultiply>(x);
  }
  const DType dtype = CommonType(x);
  return InPrecision(x[0].value, dtype) * InPrecision(x[1].value, dtype);
}

Value Quotient(Arguments x) {
  const DType dtype = InexactType(x);
  return InPrecision(x[0].value, dtype) / InPrecision(x[1].value, dtype);
}

Value Squared(Value value) {
  const auto* apply = value.node().As<plan::node::Apply>();
  if (apply != nullptr && apply->op == Op::kAbs) {
    const Value z(value.graph(), value.node().operands[0]);
    if (plan::IsComplex(z.dtype())) return plan::Apply(Op::kAbs2, {z});
  }
  return plan::Apply(Op::kMultiply, {value, value});
}

Value PowerByProducts(Value base, int exponent) {  // NOLINT(misc-no-recursion)
  if (exponent == 1) return base;
  const Value even = Squared(PowerByProducts(base, exponent / 2));
  return exponent % 2 == 0 ? even : plan::Apply(Op::kMultiply, {even, base});
}

Value Raised(Arguments x) {
  constexpr double kMostFactors = 8;
  const DType dtype = x[1].integer.value_or(0) < 0 ? InexactType(x) : ArithmeticType(x);
  const Value base = plan::Cast(x[0].value, dtype);
  plan::Graph& graph = base.graph();
  if (const std::optional<double> n = x[1].literal) {
    if (*n == 0.5) return plan::Apply(Op::kSqrt, {base});
    if (*n == -1) return graph.Constant(1, dtype) / base;
    if (*n >= 1 && *n <= kMostFactors && *n == std::floor(*n)) {
      return PowerByProducts(base, static_cast<int>(*n));
    }
  }
  Value exponent = plan::Cast(x[1].value, dtype);
  if (dtype == DType::kInt64 && !x[1].literal) {
    exponent = graph.Check(exponent, plan::Apply(Op::kLessEqual, {graph.Integer(0), exponent}),
                           "evaluate.formula raises an integer to the power $0; for negative "
                           "powers, make the base a float");
  }
  return plan::Apply(Op::kPower, {base, exponent});
}

Value Square(Arguments x) { return Squared(Unchanged(x)); }

Value AbsSquared(Arguments x) { return Squared(InArithmetic<Op::kAbs>(x)); }

Value Conjugate(Arguments x) { return plan::conj(x[0].value); }

Value RealPart(Arguments x) {
  return plan::IsComplex(x[0].dtype()) ? plan::Apply(Op::kReal, {x[0].value}) : x[0].value;
}

Value ImaginaryPart(Arguments x) {
  const Value z = x[0].value;
  if (plan::IsComplex(z.dtype())) return plan::Apply(Op::kImag, {z});
  return z.graph().Zeros({z.dtype(), z.shape()});
}

Value AngleOf(Arguments x) { return ApplyAs(Op::kAngle, x, plan::ComplexOf(InexactType(x))); }

Value IsInfinite(Arguments x) {
  const auto is_infinite = [](const Subformula& part) {
    const Value size = InFloats<Op::kAbs>({part});
    const double infinity = std::numeric_limits<double>::infinity();
    return plan::Apply(Op::kEqual, {size, size.graph().Constant(infinity, size.dtype())});
  };
  return plan::Apply(Op::kOr, {is_infinite({RealPart(x)}), is_infinite({ImaginaryPart(x)})});
}

Value Where(Arguments x) {
  const DType dtype = CommonType(x.subspan(1));
  return plan::Select(plan::Cast(x[0].value, DType::kBool), plan::Cast(x[1].value, dtype),
                      plan::Cast(x[2].value, dtype));
}

Value Clipped(Arguments x) {
  const DType dtype = ArithmeticType(x);
  const Value raised = ApplyAs(Op::kMaximum, x.first(2), dtype);
  return ApplyAs(Op::kMinimum, {{raised}, x[2]}, dtype);
}

Value SignOf(Arguments x) {
  const Value value = Unchanged(x);
  const auto constant = [&](double c) { return value.graph().Constant(c, value.dtype()); };
  const Value below = plan::Apply(Op::kLess, {value, constant(0)});
  const Value above = plan::Apply(Op::kLess, {constant(0), value});
  return plan::Select(below, constant(-1), plan::Select(above, constant(1), value + 0.0));
}

// The last dtype of each family that a function takes, in the order of DType.
constexpr DType kUpToIntegers = DType::kInt64;
constexpr DType kUpToFloats = DType::kFloat64;

struct FormulaFunction {
  std::array<std::string_view, 3> names;
  int arity;
  Value (*lower)(Arguments);
  DType widest = DType::kComplex128;
};

constexpr auto kFormulaFunctions = std::to_array<FormulaFunction>({
    {{"*"}, 2, Product},
    {{"+"}, 2, InArithmetic<Op::kAdd>},
    {{"-"}, 2, InArithmetic<Op::kSubtract>},
    {{"/"}, 2, Quotient},
    {{"**", "power", "pow"}, 2, Raised},
    {{"//", "floor_divide"}, 2, InArithmetic<Op::kFloorDivide>, kUpToFloats},
    {{"%", "mod", "remainder"}, 2, InArithmetic<Op::kModulo>, kUpToFloats},
    {{"-"}, 1, InArithmetic<Op::kNegate>},
    {{"+"}, 1, Unchanged},
    {{"=="}, 2, Compared<Op::kEqual>},
    {{"!="}, 2, Compared<Op::kNotEqual>},
    {{"<"}, 2, InArithmetic<Op::kLess>, kUpToFloats},
    {{"<="}, 2, InArithmetic<Op::kLessEqual>, kUpToFloats},
    {{">"}, 2, Swapped<Op::kLess>, kUpToFloats},
    {{">="}, 2, Swapped<Op::kLessEqual>, kUpToFloats},
    {{"&"}, 2, InCommonType<Op::kAnd>, kUpToIntegers},
    {{"|"}, 2, InCommonType<Op::kOr>, kUpToIntegers},
    {{"^"}, 2, InCommonType<Op::kXor>, kUpToIntegers},
    {{"~"}, 1, InCommonType<Op::kNot>, kUpToIntegers},
    {{"<<"}, 2, InArithmetic<Op::kShiftLeft>, kUpToIntegers},
    {{">>"}, 2, InArithmetic<Op::kShiftRight>, kUpToIntegers},
    {{"bitwise_count"}, 1, InArithmetic<Op::kBitCount>, kUpToIntegers},
    {{"abs", "absolute"}, 1, InArithmetic<Op::kAbs>},
    {{"abs2"}, 1, AbsSquared},
    {{"square"}, 1, Square},
    {{"real"}, 1, RealPart},
    {{"imag"}, 1, ImaginaryPart},
    {{"conj", "conjugate"}, 1, Conjugate},
    {{"angle", "arg"}, 1, AngleOf},
    {{"complex"}, 2, InFloats<Op::kMakeComplex>, kUpToFloats},
    {{"rect"}, 2, InFloats<Op::kRect>, kUpToFloats},
    {{"where"}, 3, Where},
    {{"minimum"}, 2, InArithmetic<Op::kMinimum>, kUpToFloats},
    {{"maximum"}, 2, InArithmetic<Op::kMaximum>, kUpToFloats},
    {{"clip"}, 3, Clipped, kUpToFloats},
    {{"sign"}, 1, SignOf, kUpToFloats},
    {{"floor"}, 1, InFloats<Op::kFloor>, kUpToFloats},
    {{"ceil"}, 1, InFloats<Op::kCeil>, kUpToFloats},
    {{"rint", "round"}, 1, InFloats<Op::kRint>, kUpToFloats},
    {{"isnan"}, 1, InFloats<Op::kIsNan>},
    {{"isfinite"}, 1, InFloats<Op::kIsFinite>},
    {{"isinf"}, 1, IsInfinite},
    {{"hypot"}, 2, InFloats<Op::kHypot>, kUpToFloats},
    {{"arctan2", "atan2"}, 2, InFloats<Op::kAtan2>, kUpToFloats},
    {{"sqrt"}, 1, InFloats<Op::kSqrt>},
    {{"exp"}, 1, InFloats<Op::kExp>},
    {{"expm1"}, 1, InFloats<Op::kExpm1>},
    {{"log"}, 1, InFloats<Op::kLog>},
    {{"log1p"}, 1, InFloats<Op::kLog1p>},
    {{"log10"}, 1, InFloats<Op::kLog10>},
    {{"sin"}, 1, InFloats<Op::kSin>},
    {{"cos"}, 1, InFloats<Op::kCos>},
    {{"tan"}, 1, InFloats<Op::kTan>},
    {{"sinh"}, 1, InFloats<Op::kSinh>},
    {{"cosh"}, 1, InFloats<Op::kCosh>},
    {{"tanh"}, 1, InFloats<Op::kTanh>},
    {{"arcsin", "asin"}, 1, InFloats<Op::kAsin>},
    {{"arccos", "acos"}, 1, InFloats<Op::kAcos>},
    {{"arctan", "atan"}, 1, InFloats<Op::kAtan>},
    {{"arcsinh", "asinh"}, 1, InFloats<Op::kAsinh>},
    {{"arccosh", "acosh"}, 1, InFloats<Op::kAcosh>},
    {{"arctanh", "atanh"}, 1, InFloats<Op::kAtanh>},
});

absl::StatusOr<const FormulaFunction*> FindFunction(std::string_view name, size_t arity) {
  const FormulaFunction* namesake = nullptr;
  for (const FormulaFunction& function : kFormulaFunctions) {
    if (std::ranges::find(function.names, name) == function.names.end()) continue;
    if (function.arity == arity) return &function;
    namesake = &function;
  }
  if (namesake == nullptr) {
    return Invalid("unknown function %s; use one that the manual lists, such as exp or where",
                   Quote(name));
  }
  return Invalid("%s takes %d argument%s, not %d", name, namesake->arity,
                 namesake->arity == 1 ? "" : "s", arity);
}

absl::Status CheckArgument(std::string_view name, DType widest, DType dtype) {
  if (dtype <= widest) return absl::OkStatus();
  if (widest == kUpToFloats) {
    return Invalid("%s takes real values, not %s; use abs, real or imag first", Quote(name),
                   plan::NameOf(dtype));
  }
  return Invalid("%s takes integers or bools, not %s; %s", Quote(name), plan::NameOf(dtype),
                 name == "^" ? "write ** for a power" : "put any comparison in brackets");
}

// What the plan will compute from known integers, where that cannot outgrow int64.
std::optional<int64_t> BoundedResult(std::string_view name, Arguments x) {
  const int64_t a = *x.front().integer;
  const int64_t b = *x.back().integer;
  if (name == "//") return op::FloorDivide(a, b);
  if (name == "%") return op::Modulo(a, b);
  if (name == "&") return op::And(a, b);
  if (name == "|") return op::Or(a, b);
  if (name == "^") return op::Xor(a, b);
  if (name == "~") return op::Not(a);
  if (name == "<<") return op::ShiftLeft(a, b);
  if (name == ">>") return op::ShiftRight(a, b);
  if (name == "bitwise_count") return op::BitCount(a);
  if (name == "minimum") return op::Minimum(a, b);
  if (name == "maximum") return op::Maximum(a, b);
  if (name == "clip") return op::Minimum(op::Maximum(a, *x[1].integer), b);
  if (name == "sign") return std::clamp<int64_t>(a, -1, 1);
  if (name == "where") return op::Select(a != 0, *x[1].integer, b);
  if (name == "real" || name == "conj") return a;
  if (name == "imag") return 0;
  return std::nullopt;
}

// What Python's unbounded integers give, if the arguments are known. A long double holds every
// int64.
std::optional<long double> UnboundedResult(std::string_view name, Arguments x) {
  if (!std::ranges::all_of(x, [](const Subformula& a) { return a.integer.has_value(); })) {
    return std::nullopt;
  }
  const long double a = x.size() == 1 ? 0 : *x.front().integer;
  const long double b = *x.back().integer;
  if (name == "+") return a + b;
  if (name == "-") return a - b;
  if (name == "*") return a * b;
  if (name == "**") return std::round(std::pow(a, b));
  if (name == "<<" && b >= 0) return std::ldexp(a, static_cast<int>(std::min(b, 64.0L)));
  if (name == "//" && b == -1) return -a;
  if (name == "abs") return std::abs(b);
  if (name == "square" || name == "abs2") return b * b;
  return BoundedResult(name, x);
}

// Arrays wrap round as NumPy's do, but nobody who writes 6.02 * 10**23 means that.
absl::StatusOr<std::optional<int64_t>> KnownInteger(std::string_view name, Arguments arguments) {
  const std::optional<long double> value = UnboundedResult(name, arguments);
  if (!value) return std::nullopt;
  if (*value >= -0x1p63L && *value < 0x1p63L) return static_cast<int64_t>(*value);
  return Invalid("%s overflows int64; compute with floats, as in 10.0**23", Quote(name));
}

}  // namespace

absl::StatusOr<Subformula> CallFunction(std::string_view name, Arguments arguments) {
  PHASOR_ASSIGN_OR_RETURN(const FormulaFunction* function, FindFunction(name, arguments.size()));
  plan::Shape shape;
  for (const Subformula& argument : arguments) {
    PHASOR_RETURN_IF_ERROR(CheckArgument(name, function->widest, argument.dtype()));
    PHASOR_ASSIGN_OR_RETURN(shape,
                            BroadcastTogether("the operands", shape, argument.value.shape()));
  }
  Subformula result = {function->lower(arguments),
                       std::ranges::all_of(arguments, &Subformula::weak)};
  if (name == "-" && arguments.size() == 1 && arguments[0].literal) {
    result.literal = -*arguments[0].literal;
  }
  if (result.dtype() == DType::kInt64) {
    PHASOR_ASSIGN_OR_RETURN(result.integer, KnownInteger(function->names[0], arguments));
  }
  return result;
}

}  // namespace phasor::ops
