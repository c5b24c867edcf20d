#include <algorithm>
#include <bit>
#include <utility>

#include "base/status_macros.h"
#include "cpu/buffer.h"
#include "cpu/dft_pass.h"
#include "cpu/moves.h"
#include "cpu/twiddles.h"

namespace phasor::cpu {
namespace {

// A strip should fit in a cache, but its rows must be whole cache lines.
constexpr int64_t kUsualStripBytes = 256 << 10;
constexpr int64_t kMostStripBytes = 4 << 20;
constexpr int64_t kLeastStripRowBytes = 128;
constexpr int64_t kMostStripRowBytes = 1024;

constexpr int64_t kMostAbreastBytes = 32 << 20;

// The transforms of `count` neighbouring columns, as dense lines.
struct TransformedStrip {
  int64_t matrix;
  int64_t column;
  int64_t count;
  std::byte* lines;
  int64_t pitch;  // From one line to the next, in bytes.
};

class StripPass final : public DftPass {
 public:
  static absl::StatusOr<std::unique_ptr<StripPass>> Create(const Spec& spec, FftwPlanSet& plans) {
    PHASOR_ASSIGN_OR_RETURN(std::shared_ptr<const FftwPlan> plan, plans.Add(spec.OneLine()));
    return std::make_unique<StripPass>(spec, std::move(plan));
  }

  StripPass(const Spec& spec, std::shared_ptr<const FftwPlan> plan)
      : spec_(spec), plan_(std::move(plan)), width_(StripColumns(spec)) {}

  void Run(std::byte* input, std::byte* output, const Context& context) const override {
    const Side out = spec_.Output();
    ForEachStrip(input, context.pool, [&](const TransformedStrip& strip) {
      Transpose(out.size, strip.lines, strip.pitch / out.size, strip.count, out.length,
                output + out.Offset(strip.matrix, strip.column), out.columns);
    });
  }

  void ForEachStrip(const std::byte* input, const ThreadPool& pool,
                    absl::FunctionRef<void(const TransformedStrip&)> deliver) const {
    const Side in = spec_.Input();
    // An odd number of cache lines, so that the lines do not all compete for the same sets.
    const int64_t line_bytes = std::max(in.line_bytes(), spec_.Output().line_bytes());
    const int64_t pitch = (plan::CeilDivide(line_bytes, kCacheLine) | 1) * kCacheLine;
    const int64_t strips = plan::CeilDivide(spec_.columns, width_);
    const auto transform = [&](int64_t first, int64_t last) {
      const Buffer buffer((width_ + 1) * pitch);
      std::byte* lines = buffer.data();
      for (int64_t item = first; item < last; ++item) {
        const int64_t column = item % strips * width_;
        const int64_t count = std::min(width_, spec_.columns - column);
        Transpose(in.size, input + in.Offset(item / strips, column), in.columns, in.length, count,
                  lines + pitch, pitch / in.size);
        // Each line is transformed into the place of the one before it.
        for (int64_t i = 0; i < count; ++i) plan_->Run(lines + (i + 1) * pitch, lines + i * pitch);
        deliver({item / strips, column, count, lines, pitch});
      }
    };
    pool.ForEach(spec_.matrices * strips, width_ * spec_.LineWork(), transform);
  }

 private:
  Spec spec_;
  std::shared_ptr<const FftwPlan> plan_;
  int64_t width_;
};

// One step of Cooley and Tukey: the first pass writes each column, with its twiddle factors, as a
// row of the transposed matrix. Transforming the columns of that leaves all in natural order.
class LongLinePass final : public DftPass {
 public:
  LongLinePass(const Spec& spec, int64_t rows, std::unique_ptr<StripPass> first,
               std::unique_ptr<DftPass> second)
      : spec_(spec),
        rows_(rows),
        matrix_bytes_(spec.Input().Offset(1, 0)),
        abreast_(std::clamp<int64_t>(kMostAbreastBytes / matrix_bytes_, 1,
                                     std::min<int64_t>(spec.matrices, spec.threads))),
        twiddles_(spec.dtype, spec.direction, spec.length, rows),
        first_(std::move(first)),
        second_(std::move(second)) {}

  int64_t scratch_bytes() const override { return spec_.in_place ? abreast_ * matrix_bytes_ : 0; }

  void Run(std::byte* input, std::byte* output, const Context& context) const override {
    context.pool.ForEach(abreast_, spec_.LineWork(), [&](int64_t first, int64_t last) {
      for (int64_t matrix = first * spec_.matrices / abreast_;
           matrix < last * spec_.matrices / abreast_; ++matrix) {
        const int64_t offset = matrix * matrix_bytes_;
        std::byte* between =
            spec_.in_place ? context.Scratch<std::byte>() + first * matrix_bytes_ : output + offset;
        first_->ForEachStrip(input + offset, context.pool,
                             [&](const TransformedStrip& strip) { Deliver(strip, between); });
        second_->Run(between, output + offset, context);
      }
    });
  }

 private:
  void Deliver(const TransformedStrip& strip, std::byte* between) const {
    const Side side = {rows_, spec_.columns, SizeOf(spec_.dtype)};
    for (int64_t done = 0; done < strip.count;) {
      // The columns of neighbouring lines lie side by side, and have the same factors.
      const int64_t row = (strip.column + done) / side.columns;
      const int64_t line = (strip.column + done) % side.columns;
      const int64_t count = std::min(strip.count - done, side.columns - line);
      std::byte* lines = strip.lines + done * strip.pitch;
      for (int64_t i = 0; i < count; ++i) twiddles_.Apply(row, lines + i * strip.pitch);
      Transpose(side.size, lines, strip.pitch / side.size, count, rows_,
                between + side.Offset(row, line), side.columns);
      done += count;
    }
  }

  Spec spec_;
  int64_t rows_;
  int64_t matrix_bytes_;
  int64_t abreast_;  // Matrices at a time, since a small one cannot keep all threads busy.
  Twiddles twiddles_;
  std::unique_ptr<StripPass> first_;
  std::unique_ptr<DftPass> second_;
};

}  // namespace

int64_t StripColumns(const DftPass::Spec& spec) {
  const int64_t usual = std::bit_floor<uint64_t>(kUsualStripBytes / spec.length);
  const int64_t row_bytes = std::min(std::clamp(usual, kLeastStripRowBytes, kMostStripRowBytes),
                                     kMostStripBytes / spec.length);
  return std::min(spec.columns, row_bytes / SizeOf(spec.dtype));
}

DftPass::Made MakeStripPass(const DftPass::Spec& spec, FftwPlanSet& plans) {
  return StripPass::Create(spec, plans);
}

DftPass::Made MakeLongLinePass(const DftPass::Spec& spec, int64_t rows, FftwPlanSet& plans) {
  DftPass::Spec matrix = spec;
  matrix.tasks = matrix.matrices = 1;
  matrix.length = rows;
  matrix.columns = spec.length / rows * spec.columns;
  PHASOR_ASSIGN_OR_RETURN(std::unique_ptr<StripPass> first, StripPass::Create(matrix, plans));
  matrix.length = spec.length / rows;
  matrix.columns = rows * spec.columns;
  // The first pass writes to the output, unless that is its input: then to scratch memory.
  matrix.in_place = !spec.in_place;
  PHASOR_ASSIGN_OR_RETURN(std::unique_ptr<DftPass> second, DftPass::Create(matrix, plans));
  return std::make_unique<LongLinePass>(spec, rows, std::move(first), std::move(second));
}

}  // namespace phasor::cpu
