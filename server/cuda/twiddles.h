#ifndef PHASOR_CUDA_TWIDDLES_H_
#define PHASOR_CUDA_TWIDDLES_H_

#include <complex>
#include <vector>

#include "plan/node.h"

namespace phasor::cuda {

// The twiddles of a DFT with these digits, most significant first. Each digit has a
// block: for radix r, with m the product of the later radices, its entry (j - 1) m + p is
// exp(-2 pi i j p / (r m)).
std::vector<std::complex<double>> TwiddleTable(const plan::Radices& radices);

// Where a digit's block starts. Blocks hold r m - m entries, so their sum telescopes.
inline int TwiddleStart(int length, int radix, int later) { return length - radix * later; }

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_TWIDDLES_H_
