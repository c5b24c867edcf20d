#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "base/status_macros.h"
#include "cpu/dft_pass.h"

namespace phasor::cpu {
namespace {

constexpr int64_t kGroupElements = 2048;

// A line of this length can keep several threads busy by itself.
constexpr int64_t kLeastThreadedLine = int64_t{1} << 16;

// How many lines to give FFTW at once, which also steers its choice of code.
int64_t GroupLines(const DftPass::Spec& spec) {
  if (spec.length > kLongestShortLine) {
    // Shown two real lines, it plans as for any batch of them, which is quicker than for one.
    const bool many = spec.matrices / spec.tasks >= int64_t{8} * spec.threads;
    return spec.kind != plan::DftKind::kComplex && many ? 2 : 1;
  }
  const int64_t lines = std::bit_floor<uint64_t>(kGroupElements / spec.length);
  // Dense lines above 16 are up to twice as quick two at a time as four, on an AMD EPYC.
  return spec.length > 16 && spec.columns == 1 ? lines - 2 : lines;
}

class DirectPass final : public DftPass {
 public:
  explicit DirectPass(const Spec& spec)
      : spec_(spec),
        in_(spec.Input()),
        out_(spec.Output()),
        group_lines_(GroupLines(spec)),
        group_columns_(std::min(spec.columns, group_lines_)),
        group_matrices_(group_lines_ / group_columns_),
        bands_(plan::CeilDivide(spec.matrices, group_matrices_)),
        band_groups_(plan::CeilDivide(spec.columns, group_columns_)),
        line_threads_(spec.length < kLeastThreadedLine
                          ? 1
                          : plan::CeilDivide(spec.threads, spec.matrices * spec.columns)) {}

  // Alignments repeat after four bands or groups, and only the last of either can be short.
  absl::Status Plan(FftwPlanSet& plans) {
    const auto samples = [](int64_t count) {
      return std::array<int64_t, 5>{0, 1 % count, 2 % count, 3 % count, count - 1};
    };
    for (const int64_t band : samples(bands_)) {
      for (const int64_t index : samples(band_groups_)) {
        const Variant variant = VariantOf(GroupAt(band, index));
        PHASOR_ASSIGN_OR_RETURN(plans_[variant], plans.Add(ProblemOf(variant)));
      }
    }
    return absl::OkStatus();
  }

  int64_t scratch_bytes() const override {
    if (spec_.length < kLeastCountedLength) return 0;
    const FftwMemory memory = MemoryOf(spec_.OneLine());
    const int64_t running = std::min<int64_t>(spec_.threads, bands_ * band_groups_);
    return std::ssize(plans_) * memory.plan_bytes + running * memory.run_bytes;
  }

  void Run(std::byte* input, std::byte* output, const Context& context) const override {
    const auto run_groups = [&](int64_t first, int64_t last) {
      for (int64_t index = first; index < last; ++index) {
        const Group group = GroupAt(index / band_groups_, index % band_groups_);
        plans_.find(VariantOf(group))->second->Run(input + group.input, output + group.output);
      }
    };
    const auto run_all = [&] {
      context.pool.ForEach(bands_ * band_groups_,
                           group_columns_ * group_matrices_ * spec_.LineWork(), run_groups);
    };
    line_threads_ > 1 ? context.pool.Enter(run_all) : run_all();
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
    return {std::min(group_columns_, spec_.columns - column),
            std::min(group_matrices_, spec_.matrices - matrix), in_.Offset(matrix, column),
            out_.Offset(matrix, column)};
  }

  static Variant VariantOf(const Group& group) {
    static_assert(device::kBindingAlignment % kFftwAlignment == 0);
    return {group.columns, group.matrices, group.input % kFftwAlignment,
            group.output % kFftwAlignment};
  }

  FftwProblem ProblemOf(const Variant& variant) const {
    FftwProblem problem = spec_.OneLine();
    problem.in_place = spec_.in_place;
    problem.columns = variant[0];
    problem.matrices = variant[1];
    problem.input = {spec_.columns, in_.length * spec_.columns, variant[2]};
    problem.output = {spec_.columns, out_.length * spec_.columns, variant[3]};
    problem.threads = static_cast<int>(line_threads_);
    return problem;
  }

  Spec spec_;
  Side in_;
  Side out_;
  int64_t group_lines_;
  int64_t group_columns_;
  int64_t group_matrices_;
  int64_t bands_;  // Of matrices that share their groups.
  int64_t band_groups_;
  int64_t line_threads_;
  std::map<Variant, std::shared_ptr<const FftwPlan>> plans_;
};

}  // namespace

DftPass::Made MakeDirectPass(const DftPass::Spec& spec, FftwPlanSet& plans) {
  auto pass = std::make_unique<DirectPass>(spec);
  PHASOR_RETURN_IF_ERROR(pass->Plan(plans));
  return pass;
}

}  // namespace phasor::cpu
