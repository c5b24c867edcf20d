#include "cpu/dft_pass.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <utility>

#include "base/status_macros.h"
#include "cpu/buffer.h"
#include "cpu/moves.h"

namespace phasor::cpu {
namespace {

using PassSpec = DftPass::Spec;

// Shorter lines go to FFTW several at a time, which lets it fill its vectors.
constexpr int64_t kLongestShortLine = 64;
constexpr int64_t kGroupElements = 2048;

// A line of this length can keep several threads busy by itself.
constexpr int64_t kLeastThreadedLine = int64_t{1} << 16;

// A strip should fit in a cache, but must use whole cache lines.
constexpr int64_t kStripBytes = 256 << 10;
constexpr int64_t kLeastStripRowBytes = 128;
constexpr int64_t kMostStripBytes = int64_t{4} << 20;

// A line of the input or of the output.
struct Line {
  int64_t length;
  int64_t size;  // Of an element.

  int64_t inner;

  int64_t bytes() const { return length * size; }
  int64_t Offset(int64_t matrix, int64_t column) const {
    return (matrix * length * inner + column) * size;
  }
};

// `real_for` is the kind of transform for which this side is the real signal.
Line LineOf(const PassSpec& spec, plan::DftKind real_for) {
  const int64_t size = SizeOf(spec.complex_dtype);
  if (spec.kind == plan::DftKind::kComplex) return {spec.length, size, spec.inner};
  if (spec.kind == real_for) return {spec.length, size / 2, spec.inner};
  return {spec.length / 2 + 1, size, spec.inner};
}

Line InputLine(const PassSpec& spec) { return LineOf(spec, plan::DftKind::kRealToHalf); }
Line OutputLine(const PassSpec& spec) { return LineOf(spec, plan::DftKind::kHalfToReal); }

int64_t LineWork(const PassSpec& spec) {
  return InputLine(spec).bytes() * std::bit_width<uint64_t>(spec.length) / 2;
}

int64_t GroupLines(const PassSpec& spec) {
  return spec.length > kLongestShortLine ? 1
                                         : std::bit_floor<uint64_t>(kGroupElements / spec.length);
}

FftwProblem OneLine(const PassSpec& spec) {
  return {.kind = spec.kind,
          .direction = spec.direction,
          .single = IsSingle(spec.complex_dtype),
          .length = spec.length};
}

// Has FFTW transform lines where they lie, a group at a time.
class DirectPass final : public DftPass {
 public:
  explicit DirectPass(const PassSpec& spec)
      : spec_(spec),
        in_(InputLine(spec)),
        out_(OutputLine(spec)),
        group_lines_(GroupLines(spec)),
        group_columns_(std::min(spec.inner, group_lines_)),
        group_matrices_(group_lines_ / group_columns_),
        bands_(plan::CeilDivide(spec.outer, group_matrices_)),
        band_groups_(plan::CeilDivide(spec.inner, group_columns_)),
        line_threads_(spec.length < kLeastThreadedLine
                          ? 1
                          : plan::CeilDivide(spec.threads, spec.outer * spec.inner)) {}

  // Alignments repeat after four bands or groups, and only the last of either can be short.
  absl::Status Plan(FftwPlanner& planner) {
    const auto samples = [](int64_t count) {
      return std::array<int64_t, 5>{0, 1 % count, 2 % count, 3 % count, count - 1};
    };
    for (const int64_t band : samples(bands_)) {
      for (const int64_t index : samples(band_groups_)) {
        const Group group = GroupAt(band, index);
        std::shared_ptr<const FftwPlan>& plan = plans_[VariantOf(group)];
        if (plan != nullptr) continue;
        PHASOR_ASSIGN_OR_RETURN(plan, planner.Plan(ProblemOf(VariantOf(group))));
      }
    }
    return absl::OkStatus();
  }

  void Run(std::byte* input, std::byte* output, const ThreadPool& pool) const override {
    const auto run_groups = [&](int64_t first, int64_t last) {
      for (int64_t index = first; index < last; ++index) {
        const Group group = GroupAt(index / band_groups_, index % band_groups_);
        plans_.find(VariantOf(group))->second->Run(input + group.input, output + group.output);
      }
    };
    const auto run_all = [&] {
      pool.ForEach(bands_ * band_groups_, group_columns_ * group_matrices_ * LineWork(spec_),
                   run_groups);
    };
    line_threads_ > 1 ? pool.Enter(run_all) : run_all();
  }

 private:
  struct Group {
    int64_t columns;
    int64_t matrices;
    int64_t input;  // Offsets in bytes.
    int64_t output;
  };

  // What plans differ in: the numbers of columns and matrices, and the misalignments.
  using Variant = std::array<int64_t, 4>;

  Group GroupAt(int64_t band, int64_t index) const {
    const int64_t matrix = band * group_matrices_;
    const int64_t column = index * group_columns_;
    return {std::min(group_columns_, spec_.inner - column),
            std::min(group_matrices_, spec_.outer - matrix), in_.Offset(matrix, column),
            out_.Offset(matrix, column)};
  }

  Variant VariantOf(const Group& group) const {
    return {group.columns, group.matrices,
            (spec_.input_misalignment + group.input) % kFftwAlignment,
            (spec_.output_misalignment + group.output) % kFftwAlignment};
  }

  FftwProblem ProblemOf(const Variant& variant) const {
    FftwProblem problem = OneLine(spec_);
    problem.in_place = spec_.in_place;
    problem.columns = variant[0];
    problem.matrices = variant[1];
    problem.input = {spec_.inner, in_.length * spec_.inner, variant[2]};
    problem.output = {spec_.inner, out_.length * spec_.inner, variant[3]};
    problem.threads = static_cast<int>(line_threads_);
    return problem;
  }

  PassSpec spec_;
  Line in_;
  Line out_;
  int64_t group_lines_;
  int64_t group_columns_;
  int64_t group_matrices_;
  int64_t bands_;  // Of matrices that share their groups.
  int64_t band_groups_;
  int64_t line_threads_;
  std::map<Variant, std::shared_ptr<const FftwPlan>> plans_;
};

// Copies a strip of neighbouring columns into dense lines, transforms those, and copies them back.
// That uses the whole of every cache line it fetches, which FFTW's estimated plans do not.
class StripPass final : public DftPass {
 public:
  static int64_t Columns(const PassSpec& spec) {
    const int64_t size = SizeOf(spec.complex_dtype);
    const int64_t row_bytes =
        std::max<int64_t>(kLeastStripRowBytes, std::bit_floor<uint64_t>(kStripBytes / spec.length));
    return std::min({spec.inner, std::min<int64_t>(row_bytes, 1024) / size,
                     kMostStripBytes / size / spec.length});
  }

  StripPass(const PassSpec& spec, std::shared_ptr<const FftwPlan> plan)
      : spec_(spec), plan_(std::move(plan)), columns_(Columns(spec)) {}

  void Run(std::byte* input, std::byte* output, const ThreadPool& pool) const override {
    const Line in = InputLine(spec_);
    const Line out = OutputLine(spec_);
    // An odd number of cache lines, so that the lines do not all compete for the same sets.
    const int64_t pitch =
        (plan::CeilDivide(std::max(in.bytes(), out.bytes()), kCacheLine) | 1) * kCacheLine;
    const int64_t inner = spec_.inner;
    const int64_t strips = plan::CeilDivide(inner, columns_);
    pool.ForEach(spec_.outer * strips, columns_ * LineWork(spec_),
                 [&](int64_t first, int64_t last) {
                   // Each line is transformed into the place of the one before it.
                   const Buffer buffer((columns_ + 1) * pitch);
                   std::byte* lines = buffer.data();
                   for (int64_t strip = first; strip < last; ++strip) {
                     const int64_t column = strip % strips * columns_;
                     const int64_t width = std::min(columns_, inner - column);
                     const int64_t matrix = strip / strips;
                     Transpose(in.size, input + in.Offset(matrix, column), inner, in.length, width,
                               lines + pitch, pitch / in.size);
                     for (int64_t i = 0; i < width; ++i)
                       plan_->Run(lines + (i + 1) * pitch, lines + i * pitch);
                     Transpose(out.size, lines, pitch / out.size, width, out.length,
                               output + out.Offset(matrix, column), inner);
                   }
                 });
  }

 private:
  PassSpec spec_;
  std::shared_ptr<const FftwPlan> plan_;
  int64_t columns_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<DftPass>> DftPass::Create(const Spec& spec, FftwPlanner& planner) {
  // FFTW does a short line in one go, which is best unless its rows compete for one cache set.
  const bool conflicts = spec.inner * SizeOf(spec.complex_dtype) % 2048 == 0;
  if (spec.length > (conflicts ? 16 : kLongestShortLine) && StripPass::Columns(spec) > 1) {
    PHASOR_ASSIGN_OR_RETURN(std::shared_ptr<const FftwPlan> plan, planner.Plan(OneLine(spec)));
    return std::make_unique<StripPass>(spec, std::move(plan));
  }
  auto pass = std::make_unique<DirectPass>(spec);
  PHASOR_RETURN_IF_ERROR(pass->Plan(planner));
  return pass;
}

}  // namespace phasor::cpu
