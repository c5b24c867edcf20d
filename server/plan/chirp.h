#ifndef PHASOR_PLAN_CHIRP_H_
#define PHASOR_PLAN_CHIRP_H_

#include <cstdint>

#include "plan/digit_dft.h"
#include "plan/graph.h"

namespace phasor::plan {

// Bluestein's method: a DFT of any length as a convolution with a chirp, through two DFTs of a
// length with small factors. Each line keeps to itself.
class Chirp {
 public:
  struct Spec {
    int64_t length;
    int64_t count;  // Of the lowest frequencies that are wanted.
    DType dtype;
    Direction direction;

    // The length of the two DFTs: the least that will do, of whole warps and no factor above 7.
    int64_t Padded() const;

    auto operator<=>(const Spec&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  // Adds the chirp's tables to `graph`. They serve any number of transforms there. Requires a `dft`
  // of the padded length.
  Chirp(Graph& graph, const Spec& spec, DigitDft dft);

  // Requires a value of the spec's dtype, and of its length along `axis`.
  Value Transform(Value value, int axis) const;

 private:
  Spec spec_;
  DigitDft dft_;
  Value chirp_;
  Value filter_;
};

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_CHIRP_H_
