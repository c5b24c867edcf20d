#include "cpu/dft_pass.h"

#include <bit>
#include <cmath>

namespace phasor::cpu {
namespace {

constexpr int64_t kMostCopiedLine = int64_t{1} << 14;
constexpr int64_t kLeastLongLine = int64_t{1} << 19;

// `real_for` is the kind of transform for which this side is the real signal.
DftPass::Side SideOf(const DftPass::Spec& spec, plan::DftKind real_for) {
  const int64_t size = SizeOf(spec.complex_dtype);
  if (spec.kind == plan::DftKind::kComplex) return {spec.length, spec.columns, size};
  if (spec.kind == real_for) return {spec.length, spec.columns, size / 2};
  return {spec.length / 2 + 1, spec.columns, size};
}

// The rows of a roughly square matrix to see a long line as, or 0.
int64_t RowsOfLongLine(const DftPass::Spec& spec) {
  if (spec.kind != plan::DftKind::kComplex || spec.columns > 1 || spec.length < kLeastLongLine) {
    return 0;
  }
  for (auto rows = static_cast<int64_t>(std::sqrt(spec.length)); rows > 32; --rows) {
    DftPass::Spec second = spec;
    second.length /= rows;
    second.columns = rows;
    if (spec.length % rows == 0) return StripColumns(second) >= 4 ? rows : 0;
  }
  return 0;
}

}  // namespace

DftPass::Side DftPass::Spec::Input() const { return SideOf(*this, plan::DftKind::kRealToHalf); }

DftPass::Side DftPass::Spec::Output() const { return SideOf(*this, plan::DftKind::kHalfToReal); }

FftwProblem DftPass::Spec::OneLine() const {
  return {
      .kind = kind, .direction = direction, .single = IsSingle(complex_dtype), .length = length};
}

int64_t DftPass::Spec::LineWork() const {
  return Input().line_bytes() * std::bit_width<uint64_t>(length) / 2;
}

DftPass::Made DftPass::Create(const Spec& spec, FftwPlanner& planner) {
  if (const int64_t rows = RowsOfLongLine(spec); rows > 0) {
    return MakeLongLinePass(spec, rows, planner);
  }
  // A short line is best done where it lies, unless its rows compete for one cache set.
  const bool conflicts = spec.columns * SizeOf(spec.complex_dtype) % 2048 == 0;
  if (spec.length > (conflicts ? 16 : kLongestShortLine) && StripColumns(spec) > 1) {
    return MakeStripPass(spec, planner);
  }
  // FFTW works in place through a buffer that it allocates anew for each line.
  if (spec.in_place && spec.length > kLongestShortLine && spec.length <= kMostCopiedLine) {
    return MakeStripPass(spec, planner);
  }
  return MakeDirectPass(spec, planner);
}

}  // namespace phasor::cpu
