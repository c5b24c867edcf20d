#ifndef PHASOR_CPU_PRIME_DFT_H_
#define PHASOR_CPU_PRIME_DFT_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "cpu/butterfly_stages.h"
#include "cpu/tile_transform.h"
#include "plan/array_spec.h"

namespace phasor::cpu {

// Rader's method: the DFT of a prime length as a cyclic convolution, through two DFTs of a length
// with small factors. Immutable.
class PrimeDft {
 public:
  // The length of the quickest such convolution, or nothing if a direct sum is quicker.
  static std::optional<int64_t> ConvolutionLength(int prime);

  // Requires a complex dtype, and a `length` that ConvolutionLength gave.
  PrimeDft(plan::DType dtype, int prime, int64_t length);

  // The loop of a stage whose `prime_dft` is set.
  static ButterflyStage::Loop FindLoop(plan::DType dtype);

 private:
  template <typename T>
  struct Loop;

  int64_t length_;
  TileTransform dft_;
  std::vector<int32_t> powers_;  // Of a generator, modulo the prime.
  Buffer filter_;                // The spectrum of what the inputs are convolved with.
};

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_PRIME_DFT_H_
