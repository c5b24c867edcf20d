#ifndef PHASOR_OPS_EXACT_SPECTRUM_H_
#define PHASOR_OPS_EXACT_SPECTRUM_H_

#include "plan/graph.h"

// Unscaled Chrestenson spectra in integers, along the last axis and in natural order. Radix 2 gives
// W(u); any other radix p adds a last axis of counts c, with W(u) = sum of c[u, j] exp(2 pi i j /
// p).
namespace phasor::ops {

// A spectrum of counts takes p^2 additions for each point and digit.
inline constexpr int kMaxExactRadix = 1024;

struct ExactTransform {
  int radix;
  int digits;
  plan::Direction direction;
  bool wide;  // Whether to give int64 even where int32 cannot overflow.
};

// Of z = exp(2 pi i truth / radix). Requires int64 values from 0 to radix - 1.
plan::Value ExactSpectrumOfPhases(plan::Value truth, const ExactTransform& transform);

// Of real values. One that is not whole, or is so large that a sum could overflow int64, fails the
// call when it runs.
plan::Value ExactSpectrumOfValues(plan::Value values, const ExactTransform& transform);

}  // namespace phasor::ops

#endif  // PHASOR_OPS_EXACT_SPECTRUM_H_
