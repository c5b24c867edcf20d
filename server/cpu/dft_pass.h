#ifndef PHASOR_CPU_DFT_PASS_H_
#define PHASOR_CPU_DFT_PASS_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "cpu/fftw_planner.h"
#include "cpu/kernel.h"
#include "cpu/tile_transform.h"
#include "plan/node.h"

namespace phasor::cpu {

// The DFT down each column of dense matrices. Immutable.
class DftPass {
 public:
  // The input or the output.
  struct Side {
    int64_t length;
    int64_t columns;
    int64_t size;  // Of an element.

    int64_t line_bytes() const { return length * size; }
    int64_t Offset(int64_t matrix, int64_t column) const {
      return (matrix * length * columns + column) * size;
    }
  };

  struct Spec {
    plan::DftKind kind = plan::DftKind::kComplex;
    plan::Direction direction = plan::Direction::kForward;
    plan::DType dtype = plan::DType::kComplex64;  // Of the spectrum.
    bool in_place = false;
    int64_t matrices = 1;
    int64_t length = 1;  // Of the signal.
    int64_t columns = 1;
    int tasks = 1;  // That share the matrices.
    int threads = 1;

    Side Input() const;
    Side Output() const;
    FftwProblem OneLine() const;  // Dense, aligned, and not in place.
    // The even and odd samples of a real line share a transform of half its length.
    int64_t TileLength() const {
      return kind != plan::DftKind::kComplex && length % 2 == 0 ? length / 2 : length;
    }
    int64_t LineWork() const;  // In the units of ThreadPool::ForEach.
  };

  using Made = absl::StatusOr<std::unique_ptr<DftPass>>;

  // Chooses among the ways below.
  static Made Create(const Spec& spec, FftwPlanSet& plans);

  virtual ~DftPass() = default;

  virtual void Run(std::byte* input, std::byte* output, const Context& context) const = 0;

  // Includes what FFTW allocates for itself, so that it counts against the memory budget.
  virtual int64_t scratch_bytes() const { return 0; }
};

// FFTW does lines up to this length without a loop, and several at a time.
inline constexpr int64_t kLongestShortLine = 64;

// Runs `transform`, of spec.TileLength() rows, with a line in each lane of a vector. A real
// transform must have one column.
std::unique_ptr<DftPass> MakeTilePass(const DftPass::Spec& spec, TileTransform transform);

// Has FFTW transform lines where they lie.
DftPass::Made MakeDirectPass(const DftPass::Spec& spec, FftwPlanSet& plans);

// Copies strips of StripColumns(spec) >= 1 columns into dense lines, transforms those, and copies
// them back. That uses the whole of every cache line, which FFTW's estimated plans do not.
DftPass::Made MakeStripPass(const DftPass::Spec& spec, FftwPlanSet& plans);
int64_t StripColumns(const DftPass::Spec& spec);

// Sees a complex line too long for any cache as a matrix of `rows`, which must divide its
// length, and goes over it twice in strips.
DftPass::Made MakeLongLinePass(const DftPass::Spec& spec, int64_t rows, FftwPlanSet& plans);

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_DFT_PASS_H_
