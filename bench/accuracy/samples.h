#ifndef PHASOR_BENCH_ACCURACY_SAMPLES_H_
#define PHASOR_BENCH_ACCURACY_SAMPLES_H_

#include <vector>

#include "accuracy/functions.h"
#include "phasor/complex.h"

namespace phasor::accuracy {

template <typename T>
struct Operands {
  Complex<T> z;
  Complex<T> w;
};

// Finite operands, the same on every call. They crowd where formulas break: near 0, the axes, the
// unit circle, the branch points, the poles of tan and tanh, and the ends of T's range.
template <typename T>
std::vector<Operands<T>> MakeSamples(Function function, int count);

}  // namespace phasor::accuracy

#endif  // PHASOR_BENCH_ACCURACY_SAMPLES_H_
