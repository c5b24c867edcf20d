#include <algorithm>
#include <bit>

#include "cpu/buffer.h"
#include "cpu/evaluator.h"
#include "cpu/folds.h"
#include "cpu/kernel.h"
#include "cpu/program.h"

namespace phasor::cpu {
namespace {

constexpr int64_t kFewRows = 64;
constexpr int64_t kManyColumns = 64;
constexpr int64_t kMostLanes = 1024;
// Beyond the caches, only long runs are prefetched well. Such arrays have pieces enough to share.
constexpr int64_t kLeastUncachedPoints = 1 << 25;
constexpr int64_t kMostUncachedLanes = 8192;
constexpr int64_t kLeastPiecePoints = 1 << 15;
constexpr int64_t kLeastPieceRows = 256;
constexpr int64_t kMostPieceLanes = 1 << 20;  // For one matrix, in scratch memory.

// How many of the kept axes should run faster than the reduced ones.
int InnerAxes(const plan::Reduce& reduce) {
  const int kept_axes = static_cast<int>(reduce.kept.size());
  const int64_t rows = plan::ElementCount(reduce.reduced);
  if (!reduce.reduces_last_axis && kept_axes > 0 && reduce.kept.back() >= kManyColumns) return 1;
  if (rows < kFewRows && plan::ElementCount(reduce.kept) > rows) return kept_axes;
  return reduce.reduces_last_axis ? 0 : std::min(kept_axes, 1);
}

int64_t WidestStrip(const plan::Reduce& reduce, int inner_axes) {
  const bool reads_runs = !reduce.reduces_last_axis && inner_axes == 1;
  const bool uncached = plan::ElementCount(reduce.Domain()) >= kLeastUncachedPoints;
  return reads_runs && uncached ? kMostUncachedLanes : kMostLanes;
}

// Sees its values as matrices, and folds each one's rows together. Rows are folded into lanes,
// several abreast if they are narrow. Tall matrices are cut into pieces, for threads to share and
// so that no sum is a long chain; lanes and pieces are then merged pairwise. All these cuts follow
// from one task's shape, which makes the order of additions the same on every run.
class FoldKernel final : public Kernel {
 public:
  FoldKernel(const plan::Reduce& reduce, const Batch& batch, int inner_axes)
      : program_(MakeProgram(reduce, batch, inner_axes)),
        fold_(FindFold(reduce.reduction, reduce.formula.terms[reduce.value].dtype)),
        output_(reduce.output),
        rows_(plan::ElementCount(reduce.reduced)),
        columns_(plan::ElementCount({program_.extents.end() - inner_axes, program_.extents.end()})),
        matrices_(plan::ElementCount(reduce.kept) * batch.tasks / columns_),
        strip_columns_(std::min(columns_, WidestStrip(reduce, inner_axes))),
        strips_(plan::CeilDivide(columns_, strip_columns_)) {
    piece_rows_ = std::min(
        rows_,
        std::max({kLeastPiecePoints / strip_columns_, kLeastPieceRows,
                  plan::CeilDivide(rows_, std::max<int64_t>(kMostPieceLanes / columns_, 1))}));
    pieces_ = plan::CeilDivide(rows_, piece_rows_);
    if (HasOneLane()) return;
    // More lanes make longer loops, but each has to be cleared and merged.
    const int64_t lanes = std::clamp<int64_t>(piece_rows_ * columns_ / 8, 64, kMostLanes / 2);
    abreast_ = std::bit_floor<uint64_t>(std::clamp<int64_t>(lanes / columns_, 1, piece_rows_));
  }

  int64_t scratch_bytes() const override {
    return pieces_ == 1 ? 0 : matrices_ * pieces_ * columns_ * fold_.lane_size;
  }

  void Run(const Context& context) const override {
    context.pool.ForEach(matrices_ * pieces_ * strips_,
                         piece_rows_ * strip_columns_ * (program_.point_work + fold_.lane_size),
                         [&](int64_t first, int64_t last) { FoldPieces(context, first, last); });
    if (pieces_ == 1) return;
    context.pool.ForEach(matrices_, scratch_bytes() / matrices_, [&](int64_t first, int64_t last) {
      for (int64_t matrix = first; matrix < last; ++matrix) {
        std::byte* lanes = Lane(context.Scratch<std::byte>(), matrix * pieces_ * columns_);
        MergeRows(lanes, pieces_);
        Finish(context, lanes, matrix * columns_, columns_);
      }
    });
  }

 private:
  bool HasOneLane() const { return columns_ == 1 && fold_.take_into_one != nullptr; }
  std::byte* Lane(std::byte* lanes, int64_t lane) const { return lanes + lane * fold_.lane_size; }

  void FoldPieces(const Context& context, int64_t first, int64_t last) const {
    Evaluator evaluator(program_, context);
    const Buffer buffer(abreast_ * strip_columns_ * fold_.lane_size);
    std::byte* lanes = buffer.data();
    for (int64_t item = first; item < last; ++item) {
      const int64_t piece = item / strips_;
      const int64_t matrix = piece / pieces_;
      const int64_t row = piece % pieces_ * piece_rows_;
      const int64_t end_row = std::min(row + piece_rows_, rows_);
      const int64_t column = item % strips_ * strip_columns_;
      const int64_t width = std::min(strip_columns_, columns_ - column);
      fold_.clear(lanes, abreast_ * width);
      if (strips_ == 1) {
        Take(evaluator, matrix, row * columns_, end_row * columns_, lanes);
        MergeRows(lanes, abreast_);
      } else {
        for (int64_t r = row; r < end_row; ++r) {
          Take(evaluator, matrix, r * columns_ + column, r * columns_ + column + width, lanes);
        }
      }
      if (pieces_ == 1) {
        Finish(context, lanes, matrix * columns_ + column, width);
      } else {
        std::copy_n(lanes, width * fold_.lane_size,
                    Lane(context.Scratch<std::byte>(), piece * columns_ + column));
      }
    }
  }

  // Deals a matrix's points [first, last) round the lanes.
  void Take(Evaluator& evaluator, int64_t matrix, int64_t first, int64_t last,
            std::byte* lanes) const {
    const int64_t origin = matrix * rows_ * columns_;
    const int64_t lane_count = abreast_ * strip_columns_;
    const int64_t size = program_.instructions[program_.result].size;
    int64_t lane = 0;
    evaluator.Compute(origin + first, origin + last, [&](const std::byte* values, int64_t count) {
      if (HasOneLane()) {
        fold_.take_into_one(lanes, values, count, first);
        first += count;
        return;
      }
      while (count > 0) {
        const int64_t taken = std::min(count, lane_count - lane);
        fold_.take(Lane(lanes, lane), values, taken, first);
        values += taken * size;
        count -= taken;
        first += taken;
        lane = lane + taken == lane_count ? 0 : lane + taken;
      }
    });
  }

  // Merges `rows` whole rows of lanes into the first.
  void MergeRows(std::byte* lanes, int64_t rows) const {
    while (rows > 1) {
      const int64_t kept = plan::CeilDivide(rows, 2);
      fold_.merge(lanes, Lane(lanes, kept * columns_), (rows - kept) * columns_);
      rows = kept;
    }
  }

  // Writes the batch's results [first, first + count).
  void Finish(const Context& context, std::byte* lanes, int64_t first, int64_t count) const {
    fold_.finish(lanes, count, columns_, context.Address(output_) + first * SizeOf(output_.dtype));
  }

  Program program_;
  Fold fold_;
  plan::Operand output_;
  int64_t rows_;
  int64_t columns_;
  int64_t matrices_;
  int64_t strip_columns_;
  int64_t strips_;  // Of columns, each of which fits in the lanes.
  int64_t pieces_ = 1;
  int64_t piece_rows_ = 1;
  int64_t abreast_ = 1;  // Rows of lanes.
};

}  // namespace

std::unique_ptr<Kernel> MakeFoldKernel(const plan::Reduce& reduce, const Batch& batch) {
  return std::make_unique<FoldKernel>(reduce, batch, InnerAxes(reduce));
}

}  // namespace phasor::cpu
