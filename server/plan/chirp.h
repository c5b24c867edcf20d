#ifndef PHASOR_PLAN_CHIRP_H_
#define PHASOR_PLAN_CHIRP_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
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

    // The length of the two DFTs.
    int64_t Padded() const;

    auto operator<=>(const Spec&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  // Adds the chirp's tables to `graph`. They serve any number of transforms there.
  Chirp(Graph& graph, const Spec& spec);

  // Requires a value of the spec's dtype and length. `dft` transforms along `axis`.
  Value Transform(Value value, int axis, absl::FunctionRef<Value(Value, Direction)> dft) const;

 private:
  Spec spec_;
  Value chirp_;
  Value filter_;
};

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_CHIRP_H_
