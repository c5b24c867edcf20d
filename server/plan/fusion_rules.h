#ifndef PHASOR_PLAN_FUSION_RULES_H_
#define PHASOR_PLAN_FUSION_RULES_H_

#include <cstdint>

namespace phasor::plan {

// The least that a GPU reads from or writes to its memory.
inline constexpr int kSectorBytes = 32;

// What a device can run. The defaults suit one that takes any bare Transform and no fused one.
struct FusionRules {
  // If false, every elementwise operation is a Map of its own: the reference for testing fusion.
  bool fuse = true;

  // If true, a bare Transform has no radices, and is either complex, along at most three axes that
  // are neighbours and lead or end the shape, or kRealToHalf along contiguous lines of even length.
  // The rest is rewritten or fused.
  bool simple_transforms_only = false;

  // The fast memory that one tile of a FusedTransform may fill: at least 32 KiB with
  // simple_transforms_only, and otherwise unused.
  int64_t tile_bytes = 0;
};

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_FUSION_RULES_H_
