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
  static absl::StatusOr<std::unique_ptr<StripPass>> Create(const Spec& spec, FftwPlanner& planner) {
    PHASOR_ASSIGN_OR_RETURN(std::shared_ptr<const FftwPlan> plan, planner.Plan(spec.OneLine()));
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
               std::unique_ptr<StripPass> second)
      : spec_(spec),
        row_bytes_(rows * SizeOf(spec.complex_dtype)),
        twiddles_(spec.complex_dtype, spec.direction, spec.length, rows),
        first_(std::move(first)),
        second_(std::move(second)) {}

  int64_t scratch_bytes() const override { return spec_.in_place ? spec_.Input().line_bytes() : 0; }

  void Run(std::byte* input, std::byte* output, const Context& context) const override {
    for (int64_t line = 0; line < spec_.matrices; ++line) {
      const int64_t offset = spec_.Input().Offset(line, 0);
      std::byte* between = spec_.in_place ? context.Scratch<std::byte>() : output + offset;
      first_->ForEachStrip(input + offset, context.pool, [&](const TransformedStrip& strip) {
        for (int64_t i = 0; i < strip.count; ++i) {
          twiddles_.Apply(strip.column + i, strip.lines + i * strip.pitch,
                          between + (strip.column + i) * row_bytes_);
        }
      });
      second_->Run(between, output + offset, context);
    }
  }

 private:
  Spec spec_;
  int64_t row_bytes_;
  Twiddles twiddles_;
  std::unique_ptr<StripPass> first_;
  std::unique_ptr<StripPass> second_;
};

}  // namespace

int64_t StripColumns(const DftPass::Spec& spec) {
  const int64_t usual = std::bit_floor<uint64_t>(kUsualStripBytes / spec.length);
  const int64_t row_bytes = std::min(std::clamp(usual, kLeastStripRowBytes, kMostStripRowBytes),
                                     kMostStripBytes / spec.length);
  return std::min(spec.columns, row_bytes / SizeOf(spec.complex_dtype));
}

DftPass::Made MakeStripPass(const DftPass::Spec& spec, FftwPlanner& planner) {
  return StripPass::Create(spec, planner);
}

DftPass::Made MakeLongLinePass(const DftPass::Spec& spec, int64_t rows, FftwPlanner& planner) {
  DftPass::Spec matrix = spec;
  matrix.matrices = 1;
  matrix.length = rows;
  matrix.columns = spec.length / rows;
  PHASOR_ASSIGN_OR_RETURN(std::unique_ptr<StripPass> first, StripPass::Create(matrix, planner));
  std::swap(matrix.length, matrix.columns);
  PHASOR_ASSIGN_OR_RETURN(std::unique_ptr<StripPass> second, StripPass::Create(matrix, planner));
  return std::make_unique<LongLinePass>(spec, rows, std::move(first), std::move(second));
}

}  // namespace phasor::cpu
