#include "cpu/dft_pass.h"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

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

constexpr int64_t kStripRowBytes = 128;
constexpr int64_t kMostStripBytes = int64_t{4} << 20;

// A line of the input or of the output.
struct Line {
  int64_t length;
  int64_t size;  // Of an element.

  int64_t bytes() const { return length * size; }
};

// `real_for` is the kind of transform for which this side is the real signal.
Line LineOf(const PassSpec& spec, plan::DftKind real_for) {
  const int64_t size = SizeOf(spec.complex_dtype);
  if (spec.kind == plan::DftKind::kComplex) return {spec.length, size};
  return spec.kind == real_for ? Line{spec.length, size / 2} : Line{spec.length / 2 + 1, size};
}

Line InputLine(const PassSpec& spec) { return LineOf(spec, plan::DftKind::kRealToHalf); }
Line OutputLine(const PassSpec& spec) { return LineOf(spec, plan::DftKind::kHalfToReal); }

int64_t LineWork(const PassSpec& spec) {
  return InputLine(spec).bytes() * std::bit_width<uint64_t>(spec.length) / 2;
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
        // Groups run along the last axis that has several lines.
        run_lines_(spec.inner == 1 ? spec.outer : spec.inner),
        group_lines_(spec.length > kLongestShortLine
                         ? 1
                         : std::bit_floor<uint64_t>(kGroupElements / spec.length)),
        run_groups_(plan::CeilDivide(run_lines_, group_lines_)),
        runs_(spec.inner == 1 ? 1 : spec.outer) {
    const int64_t lines = spec.outer * spec.inner;
    if (spec.length >= kLeastThreadedLine) line_threads_ = plan::CeilDivide(spec.threads, lines);
  }

  // Alignments repeat after four runs or groups, and only a run's last group can be short.
  absl::Status Plan(FftwPlanner& planner) {
    for (int64_t run = 0; run < std::min<int64_t>(runs_, 4); ++run) {
      for (const int64_t index : {int64_t{0}, int64_t{1}, int64_t{2}, int64_t{3}, run_groups_}) {
        const Group group = GroupAt(run, std::min(index, run_groups_ - 1));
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
        const Group group = GroupAt(index / run_groups_, index % run_groups_);
        plans_.find(VariantOf(group))->second->Run(input + group.input, output + group.output);
      }
    };
    const auto run_all = [&] {
      pool.ForEach(runs_ * run_groups_, group_lines_ * LineWork(spec_), run_groups);
    };
    line_threads_ > 1 ? pool.Enter(run_all) : run_all();
  }

 private:
  struct Group {
    int64_t lines;
    int64_t input;  // Offsets in bytes.
    int64_t output;
  };

  // What plans differ in: the number of lines, and the misalignments.
  using Variant = std::tuple<int64_t, int64_t, int64_t>;

  int64_t Distance(const Line& line) const { return spec_.inner == 1 ? line.length : 1; }

  Group GroupAt(int64_t run, int64_t index) const {
    const int64_t first = index * group_lines_;
    const auto offset = [&](const Line& line) {
      return run * line.bytes() * spec_.inner + first * Distance(line) * line.size;
    };
    return {std::min(group_lines_, run_lines_ - first), offset(in_), offset(out_)};
  }

  Variant VariantOf(const Group& group) const {
    return {group.lines, (spec_.input_misalignment + group.input) % kFftwAlignment,
            (spec_.output_misalignment + group.output) % kFftwAlignment};
  }

  FftwProblem ProblemOf(const Variant& variant) const {
    FftwProblem problem = OneLine(spec_);
    problem.in_place = spec_.in_place;
    problem.lines = std::get<0>(variant);
    problem.input = {spec_.inner, Distance(in_), std::get<1>(variant)};
    problem.output = {spec_.inner, Distance(out_), std::get<2>(variant)};
    problem.threads = static_cast<int>(line_threads_);
    return problem;
  }

  PassSpec spec_;
  Line in_;
  Line out_;
  int64_t run_lines_;
  int64_t group_lines_;
  int64_t run_groups_;
  int64_t runs_;
  int64_t line_threads_ = 1;
  std::map<Variant, std::shared_ptr<const FftwPlan>> plans_;
};

// Copies a strip of neighbouring columns into dense lines, transforms those, and copies them back.
// That uses the whole of every cache line it fetches, which FFTW's estimated plans do not.
class StripPass final : public DftPass {
 public:
  static int64_t Columns(const PassSpec& spec) {
    const int64_t size = SizeOf(spec.complex_dtype);
    return std::min({spec.inner, kStripRowBytes / size, kMostStripBytes / size / spec.length});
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
                     const auto offset = [&](const Line& line) {
                       return strip / strips * line.bytes() * inner + column * line.size;
                     };
                     Transpose(in.size, input + offset(in), inner, in.length, width, lines + pitch,
                               pitch / in.size);
                     for (int64_t i = 0; i < width; ++i)
                       plan_->Run(lines + (i + 1) * pitch, lines + i * pitch);
                     Transpose(out.size, lines, pitch / out.size, width, out.length,
                               output + offset(out), inner);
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
  if (spec.length > 16 && StripPass::Columns(spec) > 1) {
    PHASOR_ASSIGN_OR_RETURN(std::shared_ptr<const FftwPlan> plan, planner.Plan(OneLine(spec)));
    return std::make_unique<StripPass>(spec, std::move(plan));
  }
  auto pass = std::make_unique<DirectPass>(spec);
  PHASOR_RETURN_IF_ERROR(pass->Plan(planner));
  return pass;
}

}  // namespace phasor::cpu
