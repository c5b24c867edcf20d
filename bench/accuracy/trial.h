#ifndef PHASOR_BENCH_ACCURACY_TRIAL_H_
#define PHASOR_BENCH_ACCURACY_TRIAL_H_

#include <complex>
#include <span>
#include <type_traits>
#include <vector>

#include "accuracy/functions.h"
#include "accuracy/samples.h"
#include "phasor/complex.h"

namespace phasor::accuracy {

struct WorstCase {
  double ulps = 0;  // Infinite if a result was wrongly NaN.
  std::complex<double> z;
  std::complex<double> w;
};

// Samples of one function in float or double, with the C library's answers in the next wider type.
template <typename T>
class Trial {
 public:
  Trial(Function function, int count);

  std::span<const Operands<T>> samples() const { return samples_; }

  // What <phasor/complex.h> makes of the samples on the host.
  std::vector<Complex<T>> RunOnCpu() const;

  // The largest |result - exact|, in ulp of |exact|; for pow, divided by 1 + |w log z|. A part
  // beyond T's range counts as the largest T. Requires one result a sample.
  WorstCase Judge(std::span<const Complex<T>> results) const;

 private:
  using Wide = std::conditional_t<std::is_same_v<T, float>, double, long double>;

  Function function_;
  std::vector<Operands<T>> samples_;
  std::vector<std::complex<Wide>> exact_;
  std::vector<Wide> units_;  // The error that counts as 1; NaN where there is no reference.
};

}  // namespace phasor::accuracy

#endif  // PHASOR_BENCH_ACCURACY_TRIAL_H_
