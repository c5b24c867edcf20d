#ifndef PHASOR_PLAN_TRANSFORM_REWRITER_H_
#define PHASOR_PLAN_TRANSFORM_REWRITER_H_

#include <map>
#include <utility>

#include "plan/chirp.h"
#include "plan/dft_router.h"
#include "plan/fusion_rules.h"
#include "plan/graph.h"

namespace phasor::plan {

// Expresses the transforms of one graph in those that a device takes.
//
// For a device with simple transforms only, most real transforms become complex ones that keep each
// line to itself. At some lengths cuFFT pairs up real lines, and one line's NaN spoils the other.
class TransformRewriter {
 public:
  explicit TransformRewriter(const FusionRules& rules) : rules_(rules), router_(rules.tile_bytes) {}

  // Adds to the graph of `input` the nodes that compute `transform` of it. A transform that is
  // `alone` has nothing around it to fuse, and goes to the device's library unless that is slower.
  Value Rewrite(const Node& transform, Value input, bool alone);

 private:
  // The first `count` frequencies of a complex transform.
  Value AlongAxis(Value value, int axis, Direction direction, int64_t count);
  Value Complex(Value value, Axes axes, Direction direction, bool alone = false);
  Value RealToHalf(Value value, Axes axes, bool alone = false);
  Value HalfToReal(Value half, int axis, int64_t length);
  Value RealToFull(Value value, Axes axes);
  Value KroneckerPasses(Value value, const node::Kronecker& kronecker) const;

  FusionRules rules_;
  DftRouter router_;
  DigitDft::Tables twiddles_;
  std::map<std::pair<Chirp::Spec, Radices>, Chirp> chirps_;
};

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_TRANSFORM_REWRITER_H_
