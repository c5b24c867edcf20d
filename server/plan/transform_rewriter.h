#ifndef PHASOR_PLAN_TRANSFORM_REWRITER_H_
#define PHASOR_PLAN_TRANSFORM_REWRITER_H_

#include "plan/fusion_rules.h"
#include "plan/graph.h"

namespace phasor::plan {

// Expresses any transform in those that a device takes.
//
// For a device with simple transforms only, a real transform becomes a complex one that keeps each
// line to itself. cuFFT's own real transforms pair up lines, and one line's NaN spoils the other.
class TransformRewriter {
 public:
  explicit TransformRewriter(const FusionRules& rules) : rules_(rules) {}

  // Adds to the graph of `input` the nodes that compute `transform` of it. A transform that is
  // `alone` has nothing around it to fuse, and goes to the device's library if it can.
  Value Rewrite(const Node& transform, Value input, bool alone) const;

 private:
  bool FitsTile(Value value, int axis) const;
  Value Complex(Value value, Axes axes, Direction direction, bool alone = false) const;
  Value RealToHalf(Value value, Axes axes) const;
  Value HalfToReal(Value half, int axis, int64_t length) const;
  Value RealToFull(Value value, Axes axes) const;
  Value KroneckerPasses(Value value, const node::Kronecker& kronecker) const;

  FusionRules rules_;
};

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_TRANSFORM_REWRITER_H_
