#include "cpu/dft_pass.h"

#include <bit>
#include <cmath>

namespace phasor::cpu {
namespace {

constexpr int64_t kMostCopiedLine = int64_t{1} << 14;
constexpr int64_t kMostTileRows = 4096;

constexpr int64_t kLeastLongLine = int64_t{1} << 16;

// `real_for` is the kind of transform for which this side is the real signal.
DftPass::Side SideOf(const DftPass::Spec& spec, plan::DftKind real_for) {
  const int64_t size = SizeOf(spec.dtype);
  if (spec.kind == plan::DftKind::kComplex) return {spec.length, spec.columns, size};
  if (spec.kind == real_for) return {spec.length, spec.columns, size / 2};
  return {spec.length / 2 + 1, spec.columns, size};
}

// The rows of a roughly square matrix to see a long line as, or 0.
int64_t RowsOfLongLine(const DftPass::Spec& spec) {
  if (spec.kind != plan::DftKind::kComplex || spec.length < kLeastLongLine) return 0;
  for (auto rows = static_cast<int64_t>(std::sqrt(spec.length)); rows > 32; --rows) {
    if (spec.length % rows == 0) return spec.length / rows < kLeastLongLine ? rows : 0;
  }
  return 0;
}

// Our butterflies beat FFTW's estimated plans when there are lines to fill wide vectors, except on
// dense lines that FFTW has good code for. Only one task's lines count, so that a result does not
// depend on what shares its batch.
bool SuitsTiles(const DftPass::Spec& spec) {
  if (WidestVectors() == VectorWidth::k16 || spec.length <= 16 || spec.TileLength() > kMostTileRows)
    return false;
  const bool is_complex = spec.kind == plan::DftKind::kComplex;
  const int64_t lanes = kTileRowBytes / SizeOf(spec.dtype);
  if (spec.columns > 1) return is_complex && spec.columns >= lanes;
  if (spec.matrices / spec.tasks < lanes) return false;
  if (GreatestPrimeFactor(spec.length) > 13) return true;
  if (!is_complex && spec.length % 2 != 0) return true;
  const bool has_own_code = std::has_single_bit<uint64_t>(spec.length) || spec.length == 20;
  return !(is_complex && has_own_code) && (IsSingle(spec.dtype) || spec.length > 128);
}

}  // namespace

DftPass::Side DftPass::Spec::Input() const { return SideOf(*this, plan::DftKind::kRealToHalf); }

DftPass::Side DftPass::Spec::Output() const { return SideOf(*this, plan::DftKind::kHalfToReal); }

FftwProblem DftPass::Spec::OneLine() const {
  return {.kind = kind, .direction = direction, .single = IsSingle(dtype), .length = length};
}

int64_t DftPass::Spec::LineWork() const {
  return Input().line_bytes() * std::bit_width<uint64_t>(length) / 2;
}

DftPass::Made DftPass::Create(const Spec& spec, FftwPlanSet& plans) {
  if (const int64_t rows = RowsOfLongLine(spec); rows > 0) {
    return MakeLongLinePass(spec, rows, plans);
  }
  if (SuitsTiles(spec)) {
    return MakeTilePass(spec, TileTransform::Dft(spec.dtype, spec.TileLength(), spec.direction));
  }
  // A short line is best done where it lies, unless its rows compete for one cache set.
  const bool conflicts = spec.columns * SizeOf(spec.dtype) % 2048 == 0;
  if (spec.length > (conflicts ? 16 : kLongestShortLine) && StripColumns(spec) > 1) {
    return MakeStripPass(spec, plans);
  }
  // FFTW works in place through a buffer that it allocates anew for each line.
  if (spec.in_place && spec.length > kLongestShortLine && spec.length <= kMostCopiedLine) {
    return MakeStripPass(spec, plans);
  }
  return MakeDirectPass(spec, plans);
}

}  // namespace phasor::cpu
