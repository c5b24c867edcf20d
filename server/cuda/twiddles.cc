#include "cuda/twiddles.h"

#include "phasor/butterfly.h"

namespace phasor::cuda {

std::vector<std::complex<double>> TwiddleTable(const plan::Radices& radices) {
  std::vector<std::complex<double>> table;
  auto length = static_cast<int>(plan::Product(radices));
  for (const int radix : radices) {
    const int later = length / radix;
    for (int j = 1; j < radix; ++j) {
      for (int p = 0; p < later; ++p) {
        table.emplace_back(butterfly::Cosine(j * p, length), -butterfly::Sine(j * p, length));
      }
    }
    length = later;
  }
  return table;
}

}  // namespace phasor::cuda
