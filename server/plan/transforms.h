#ifndef PHASOR_PLAN_TRANSFORMS_H_
#define PHASOR_PLAN_TRANSFORMS_H_

#include <vector>

#include "plan/graph.h"

// Unscaled transforms. Axes count from 0, are distinct, and have extents of at least 1. Lines
// that a transform does not join never affect one another, whatever they hold.
namespace phasor::plan {

// Requires a complex value.
Value Dft(Value value, Axes axes, Direction direction);

// The forward transform of a float value, with the last of `axes` cut to n / 2 + 1.
Value RealToHalfDft(Value value, Axes axes);

// Its inverse, for a last axis of `length`; requires that axis to be length / 2 + 1 long. Like
// NumPy, it ignores the imaginary parts that a real signal's spectrum cannot have.
Value HalfToRealDft(Value value, Axes axes, int64_t length);

// The whole forward transform of a float value, for about half the work of a complex one.
Value RealToFullDft(Value value, Axes axes);

// The spectra of a and b from z = DFT(a + ib) along `axes`.
struct SpectrumPair {
  Value a;
  Value b;
};
SpectrumPair SeparateSpectra(Value z, const Axes& axes);

inline constexpr int kMaxKroneckerRadix = 32;

// The DFT over each digit of the last axis' index, most significant first. Requires radices from
// 2 to kMaxKroneckerRadix whose product is that extent. The value is complex, or int32 or int64
// if every radix is 2; the caller must rule out overflow.
Value Kronecker(Value value, Radices radices, Direction direction);

// Whether every prime factor of `length` is at most `limit`.
bool HasNoFactorAbove(int64_t length, int limit);

// The fewest factors of `length` that are each a prime or at most `largest`, as alike as can be, in
// rising order. Requires a length above 1 with no prime above both that and kMaxKroneckerRadix.
Radices BalancedFactors(int64_t length, int largest);

// Splits digits into the fewest runs whose products are at most `limit`, or that are one digit
// long. The least significant run comes first.
std::vector<Radices> GroupDigits(Radices digits, int64_t limit);

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_TRANSFORMS_H_
