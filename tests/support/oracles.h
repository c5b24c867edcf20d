#ifndef PHASOR_TESTS_SUPPORT_ORACLES_H_
#define PHASOR_TESTS_SUPPORT_ORACLES_H_

#include <cstdint>

#include "plan/array_spec.h"
#include "support/host_array.h"

// Reference answers in long double, which share no code with the product.
namespace phasor::test {

// exp(2 pi i numerator / denominator).
Wide RootOfUnity(int64_t numerator, int64_t denominator);

// The unscaled DFT of an array along each of `axes`, which count from 0, as direct sums with
// exp(sign 2 pi i k x / n). Takes time in proportion to the size times the sum of those extents.
WideVector DirectDft(WideVector values, const plan::Shape& shape, const plan::Axes& axes,
                     int sign = -1);

WideVector Scaled(WideVector values, Wide factor);

// The L2 norm of the difference over that of `expected`, or not divided if that is 0. Infinite if
// the sizes differ or any value is NaN.
double RelativeError(const WideVector& actual, const WideVector& expected);

// The relative error that a transform may have: 1e-6 in single precision, 1e-14 in double, and 0
// for integers.
double ToleranceFor(plan::DType dtype);

}  // namespace phasor::test

#endif  // PHASOR_TESTS_SUPPORT_ORACLES_H_
