#include "plan/dft_router.h"

#include <algorithm>
#include <bit>

#include "plan/chirp.h"
#include "plan/fusion_rules.h"
#include "plan/transforms.h"
#include "plan/views.h"

namespace phasor::plan {
namespace {

// Tuning, from `bench/sweep gpu` on an H100.
// On fewer elements, a quicker kernel would not repay the time to compile it.
constexpr int64_t kWorthCompiling = 1 << 20;
// On fewer, the large tiles of long digits leave much of the GPU idle.
constexpr int64_t kLeastToBeatLibrary = 1 << 23;
// Of the contiguous lines with no factor above 7, cuFFT takes nearly all in one pass up to the
// first size, and about a third up to the second.
constexpr int64_t kSureOnePassBytes = 128 << 10;
constexpr int64_t kMostOnePassBytes = 256 << 10;
// It takes most such squares up to this side in one pass too.
constexpr int64_t kLargestOnePassSquare = 64;
// Two passes up to this length are quicker than three shorter ones.
constexpr int64_t kLongestDigit = 2048;
// Each call computes a chirp's tables anew, in double precision.
constexpr int64_t kLeastChirpLines = 4;

int64_t LineBytes(Value value, int64_t length) { return length * SizeOf(ComplexOf(value.dtype())); }

bool IsPowerOfTwo(int64_t length) { return std::has_single_bit(static_cast<uint64_t>(length)); }

bool IsPlainLine(Value value, int axis, int64_t length, int64_t most_bytes) {
  return IsContiguous(value, axis) && LineBytes(value, length) <= most_bytes &&
         HasNoFactorAbove(length, 7);
}

// Whether the library could read `value` without a pass of its own to compute it. A guess, since
// what is stored is decided later. A Reshape most often follows the passes of another axis.
bool IsLikelyStored(Value value) {
  return value.node().Is<node::Input, node::Bitcast, node::Reshape, node::Pass, node::Dft>();
}

}  // namespace

bool IsContiguous(Value value, int axis) { return ExtentsIn(value, axis + 1, value.rank()) == 1; }

DftRoute DftRouter::RouteOf(Value value, int axis) const {
  if (FitsTile(value, axis)) return DftRoute::kTile;
  if (value.size() < kWorthCompiling) return DftRoute::kLibrary;
  const int64_t length = value.extent(axis);
  if (FitsTile(value, axis, Chirp::Spec{length, length}.Padded())) return DftRoute::kChirp;
  if (IsPlainLine(value, axis, length, kSureOnePassBytes) && IsLikelyStored(value)) {
    return DftRoute::kLibrary;
  }
  if (HasNoFactorAbove(length, LongestDigit())) return DftRoute::kDigits;
  return value.size() / length >= kLeastChirpLines ? DftRoute::kChirp : DftRoute::kLibrary;
}

bool DftRouter::FitsTile(Value value, int axis, int64_t length) const {
  const bool fits = IsContiguous(value, axis)
                        ? LineBytes(value, length) <= std::min(tile_bytes_, kRoomyTileBytes)
                        : length * kSectorBytes <= tile_bytes_;
  return fits && HasNoFactorAbove(length, kMaxKroneckerRadix);
}

Radices DftRouter::DigitsOf(Value value, int axis, int64_t length) const {
  if (FitsTile(value, axis, length)) return {static_cast<int>(length)};
  return BalancedFactors(length, LongestDigit());
}

// cuFFT runs near the speed of memory along contiguous axes that are powers of two, or along one
// that is short. On a longer one, two fused passes beat it, but three do not.
bool DftRouter::SuitsLibrary(Value value, const Axes& axes, bool alone) const {
  if (value.size() < kWorthCompiling) {
    return alone || !std::ranges::all_of(axes, [&](int axis) { return FitsTile(value, axis); });
  }
  if (!alone || !IsContiguous(value, axes.back())) return false;
  const int64_t size = ExtentsIn(value, axes.front(), value.rank());
  if (IsPowerOfTwo(size)) return true;
  if (axes.size() > 1) {
    const int64_t side = value.extent(axes[0]);
    return axes.size() == 2 && size == side * side && side <= kLargestOnePassSquare &&
           HasNoFactorAbove(side, 7);
  }
  if (FitsTile(value, axes[0])) return true;
  if (!HasNoFactorAbove(size, 7)) return false;
  return LineBytes(value, size) <= kMostOnePassBytes || value.size() < kLeastToBeatLibrary ||
         DigitsOf(value, axes[0], size).size() > 2;
}

// A long line of even length and small factors is one that cuFFT transforms by itself, at half its
// length. A tile does twice that arithmetic, and beats it only on other lengths than powers of two.
bool DftRouter::SuitsRealLibrary(Value value, int axis) const {
  constexpr int64_t kShortest = 2048;
  const int64_t length = value.extent(axis);
  return value.size() >= kWorthCompiling && IsContiguous(value, axis) && length >= kShortest &&
         (IsPowerOfTwo(length) || (length % 2 == 0 && !FitsTile(value, axis) &&
                                   IsPlainLine(value, axis, length / 2, kMostOnePassBytes)));
}

// Such a digit leaves room for a chirp of twice its length, in a strided tile.
int DftRouter::LongestDigit() const {
  const int64_t room = std::min(kLongestDigit, tile_bytes_ / kSectorBytes / 2);
  return static_cast<int>(std::bit_floor(static_cast<uint64_t>(room)));
}

}  // namespace phasor::plan
