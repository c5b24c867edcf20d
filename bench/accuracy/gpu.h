#ifndef PHASOR_BENCH_ACCURACY_GPU_H_
#define PHASOR_BENCH_ACCURACY_GPU_H_

#include <cstdint>
#include <span>
#include <vector>

#include "accuracy/functions.h"
#include "accuracy/samples.h"
#include "phasor/complex.h"

// Defined only in a CUDA build. Each call blocks, and ends the program on a CUDA error.
namespace phasor::accuracy {

enum class Library : uint8_t { kPhasor, kCudaStd, kThrust };

bool HasGpu();

// One result a sample, or none if the library lacks the function. Thread-safe.
template <typename T>
std::vector<Complex<T>> RunOnGpu(Library library, Function function,
                                 std::span<const Operands<T>> samples);

// Milliseconds for 2^26 complex64 values with parts in [-4, 4), or NaN if the library lacks the
// function.
double TimeOnGpu(Library library, Function function);

}  // namespace phasor::accuracy

#endif  // PHASOR_BENCH_ACCURACY_GPU_H_
