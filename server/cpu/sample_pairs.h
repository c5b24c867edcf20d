#ifndef PHASOR_CPU_SAMPLE_PAIRS_H_
#define PHASOR_CPU_SAMPLE_PAIRS_H_

#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "plan/node.h"

namespace phasor::cpu {

// A real line of 2 n samples can be read as n complex ones. This turns a tile of their spectra into
// the n + 1 rows of the real lines' spectra, or, for an inverse, the other way. Immutable.
class SamplePairs {
 public:
  // Frequency k of a forward transform is in row order[k].
  SamplePairs(plan::DType dtype, int64_t n, plan::Direction direction, const int32_t* order);

  // The tiles must not overlap.
  void Convert(const std::byte* from, std::byte* to) const { loop_(*this, from, to); }

 private:
  template <typename T>
  struct Loop;

  void (*loop_)(const SamplePairs& pairs, const std::byte* from, std::byte* to);
  double scale_;
  std::vector<int32_t> rows_;                  // Of frequencies 0 to n.
  std::vector<std::complex<double>> factors_;  // Of the odd samples' spectrum, for each result.
};

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_SAMPLE_PAIRS_H_
