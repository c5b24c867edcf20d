#ifndef PHASOR_COMPLEX_H_
#define PHASOR_COMPLEX_H_

// phasor::Complex<float> and phasor::Complex<double>, with their operators and functions, for
// host code, nvcc and NVRTC. Needs C++17 and must not be compiled with fast-math.
//
// Every function is pure and thread-safe. Results are within 4 ulp normwise (tan and tanh 6; see
// pow for its own bound) over the whole exponent range. Infinities, NaNs, signs of zero and branch
// cuts follow Annex G of the C standard. errno and the exception flags are unspecified.

// IWYU pragma: begin_exports
#include "phasor/complex/arithmetic.h"
#include "phasor/complex/exponential.h"
#include "phasor/complex/inverse_trigonometric.h"
#include "phasor/complex/logarithm.h"
#include "phasor/complex/polar.h"
#include "phasor/complex/power.h"
#include "phasor/complex/trigonometric.h"
#include "phasor/complex/type.h"
// IWYU pragma: end_exports

#endif  // PHASOR_COMPLEX_H_
