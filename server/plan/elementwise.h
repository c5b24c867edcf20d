#ifndef PHASOR_PLAN_ELEMENTWISE_H_
#define PHASOR_PLAN_ELEMENTWISE_H_

#include "plan/graph.h"
#include "plan/op.h"

namespace phasor::plan {

// Applies `op` to each element. Requires operands whose shapes broadcast together and whose
// dtypes fit the op's signature exactly: nothing is promoted.
Value Apply(Op op, absl::Span<const Value> operands);

// Converts each element; `value` itself if it has that dtype. A complex number loses its
// imaginary part, and a float is truncated to the nearest integer in range, with 0 for NaN.
Value Cast(Value value, DType dtype);

inline Value Select(Value condition, Value a, Value b) {
  return Apply(Op::kSelect, {condition, a, b});
}

// Arithmetic on two values of one dtype, or on a complex value and a real one of its precision.
// The product of two complex values is the plain one, which recovers no infinities.
Value operator+(Value a, Value b);
Value operator-(Value a, Value b);
Value operator*(Value a, Value b);
Value operator/(Value a, Value b);  // Rounds integers down.
Value operator%(Value a, Value b);  // Takes the sign of `b`.
Value operator-(Value a);

// The same with a constant of the value's own real or integer type.
Value operator+(Value a, double b);
Value operator-(Value a, double b);
Value operator*(Value a, double b);
Value operator/(Value a, double b);
Value operator%(Value a, double b);

// The conjugate, under the name that <phasor/matrix2.h> looks for; a real value as it is.
Value conj(Value value);  // NOLINT(readability-identifier-naming)

// exp(2 pi i turns) as `dtype`. Whole turns are dropped from the float64 `turns` before it is
// narrowed, so a phase of thousands of turns loses nothing in single precision.
Value UnitPhasor(Value turns, DType dtype);

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_ELEMENTWISE_H_
