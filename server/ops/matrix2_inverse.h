#ifndef PHASOR_OPS_MATRIX2_INVERSE_H_
#define PHASOR_OPS_MATRIX2_INVERSE_H_

#include "phasor/matrix2.h"
#include "plan/graph.h"

// Determinants and inverses that overflow or underflow only if their results do. Both work in
// double precision, and give the elements' dtype, which must be inexact.
//
// Inverse in <phasor/matrix2.h> cannot serve here: it branches and reads exponent bits, and a graph
// does neither. It also differs. It stays in the elements' precision, so it calls a complex64
// matrix singular once single-precision rounding hides the determinant, where SafeInverse goes on
// to double-precision rounding. And it scales each row, where SafeInverse scales the whole matrix,
// so they can disagree on doubles near the ends of the exponent range.
namespace phasor::ops {

using MatrixValue = Matrix2<plan::Value>;

template <typename Function>
MatrixValue MapElements(const MatrixValue& m, Function function) {
  return {function(m.m00), function(m.m01), function(m.m10), function(m.m11)};
}

plan::Value SafeDeterminant(const MatrixValue& m);

struct FlaggedInverse {
  MatrixValue inverse;   // All NaN where `singular`.
  plan::Value singular;  // An element is not finite, or the determinant is lost in rounding.
};
FlaggedInverse SafeInverse(const MatrixValue& m);

}  // namespace phasor::ops

#endif  // PHASOR_OPS_MATRIX2_INVERSE_H_
