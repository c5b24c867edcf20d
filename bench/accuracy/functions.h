#ifndef PHASOR_BENCH_ACCURACY_FUNCTIONS_H_
#define PHASOR_BENCH_ACCURACY_FUNCTIONS_H_

#include <array>
#include <cstdint>
#include <string_view>

#include "phasor/config.h"

namespace phasor::accuracy {

// The functions that are measured. Columns: enumerator, name, our bound in ulp, and the expression
// in z and w, which must make sense for every library's complex type `C`.
// clang-format off
#define PHASOR_ACCURACY_FUNCTIONS(X)    \
  X(kMultiply, "z * w", 4, z * w)       \
  X(kDivide,   "z / w", 4, z / w)       \
  X(kAbs,      "abs",   4, C(abs(z)))   \
  X(kArg,      "arg",   4, C(arg(z)))   \
  X(kSqrt,     "sqrt",  4, sqrt(z))     \
  X(kExp,      "exp",   4, exp(z))      \
  X(kExpm1,    "expm1", 4, expm1(z))    \
  X(kLog,      "log",   4, log(z))      \
  X(kLog1p,    "log1p", 4, log1p(z))    \
  X(kLog10,    "log10", 4, log10(z))    \
  X(kPow,      "pow",   4, pow(z, w))   \
  X(kSin,      "sin",   4, sin(z))      \
  X(kCos,      "cos",   4, cos(z))      \
  X(kTan,      "tan",   6, tan(z))      \
  X(kSinh,     "sinh",  4, sinh(z))     \
  X(kCosh,     "cosh",  4, cosh(z))     \
  X(kTanh,     "tanh",  6, tanh(z))     \
  X(kAsin,     "asin",  4, asin(z))     \
  X(kAcos,     "acos",  4, acos(z))     \
  X(kAtan,     "atan",  4, atan(z))     \
  X(kAsinh,    "asinh", 4, asinh(z))    \
  X(kAcosh,    "acosh", 4, acosh(z))    \
  X(kAtanh,    "atanh", 4, atanh(z))
// clang-format on

enum class Function : uint8_t {
#define PHASOR_ACCURACY_ENUMERATOR(id, ...) id,
  PHASOR_ACCURACY_FUNCTIONS(PHASOR_ACCURACY_ENUMERATOR)
#undef PHASOR_ACCURACY_ENUMERATOR
};

struct FunctionInfo {
  Function function;
  std::string_view name;
  double bound;
};

inline constexpr std::array kFunctions = {
#define PHASOR_ACCURACY_INFO(id, name, bound, ...) FunctionInfo{Function::id, name, bound},
    PHASOR_ACCURACY_FUNCTIONS(PHASOR_ACCURACY_INFO)
#undef PHASOR_ACCURACY_INFO
};

// Apply<f> has a call operator for exactly those complex types whose library provides f.
template <Function kFunction>
struct Apply;

#define PHASOR_ACCURACY_APPLY(id, name, bound, expression)                                        \
  template <>                                                                                     \
  struct Apply<Function::id> {                                                                    \
    template <typename C>                                                                         \
    PHASOR_HOST_DEVICE auto operator()(C z, [[maybe_unused]] C w) const -> decltype(expression) { \
      return expression;                                                                          \
    }                                                                                             \
  };
PHASOR_ACCURACY_FUNCTIONS(PHASOR_ACCURACY_APPLY)
#undef PHASOR_ACCURACY_APPLY

// Calls visit(Apply<function>()).
template <typename Visitor>
void Visit(Function function, const Visitor& visit) {
#define PHASOR_ACCURACY_CASE(id, ...) \
  if (function == Function::id) visit(Apply<Function::id>());
  PHASOR_ACCURACY_FUNCTIONS(PHASOR_ACCURACY_CASE)
#undef PHASOR_ACCURACY_CASE
}

}  // namespace phasor::accuracy

#endif  // PHASOR_BENCH_ACCURACY_FUNCTIONS_H_
