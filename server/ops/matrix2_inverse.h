#ifndef PHASOR_OPS_MATRIX2_INVERSE_H_
#define PHASOR_OPS_MATRIX2_INVERSE_H_

#include "phasor/matrix2.h"
#include "plan/graph.h"

// Determinants and inverses that overflow or underflow only if their results do. Both work in
// double precision, and give the elements' dtype, which must be inexact.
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
