#ifndef PHASOR_PLAN_DFT_ROUTER_H_
#define PHASOR_PLAN_DFT_ROUTER_H_

#include <cstdint>

#include "plan/graph.h"

namespace phasor::plan {

// The ways to a complex DFT along one axis.
enum class DftRoute : uint8_t {
  kLibrary,
  kTile,    // One fused pass.
  kChirp,   // Bluestein's convolution, whose transforms are fused passes.
  kDigits,  // A shorter DFT for each of DftRouter::DigitsOf.
};

// Whether the elements of each line are neighbours in memory.
bool IsContiguous(Value value, int axis);

// Chooses the quickest way to each DFT, on a GPU whose tiles may fill `tile_bytes`.
class DftRouter {
 public:
  explicit DftRouter(int64_t tile_bytes) : tile_bytes_(tile_bytes) {}

  DftRoute RouteOf(Value value, int axis) const;

  // Whether lines of `length` along that axis could take one fused pass.
  bool FitsTile(Value value, int axis, int64_t length) const;
  bool FitsTile(Value value, int axis) const { return FitsTile(value, axis, value.extent(axis)); }

  // The factors of `length` that each take a pass. Requires the length of a kDigits route, or of a
  // chirp's transforms.
  Radices DigitsOf(Value value, int axis, int64_t length) const;

  // Whether the library should have all of a complex DFT along the sorted `axes`, if it can. One
  // that is `alone` has nothing around it to fuse.
  bool SuitsLibrary(Value value, const Axes& axes, bool alone) const;

  // Whether it should have a real forward DFT that is alone.
  bool SuitsRealLibrary(Value value, int axis) const;

 private:
  int LongestDigit() const;

  int64_t tile_bytes_;
};

// Beyond this, a line's tile leaves no room for a second one to hide its loads.
inline constexpr int64_t kRoomyTileBytes = 64 << 10;

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_DFT_ROUTER_H_
