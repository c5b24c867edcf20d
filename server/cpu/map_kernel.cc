#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "cpu/evaluator.h"
#include "cpu/kernel.h"
#include "cpu/program.h"

namespace phasor::cpu {
namespace {

// Elements this far apart share few cache sets, and push each other out.
constexpr int64_t kConflictingStride = 512;

// The axis along which a load is dense, if it takes conflicting strides along the last.
std::optional<int> TransposedAxis(const plan::Map& map, const plan::Term& load) {
  const int last = static_cast<int>(map.domain.size()) - 1;
  const int64_t stride_bytes = StrideAlong(map.formula, load, last) * SizeOf(load.dtype);
  if (stride_bytes == 0 || stride_bytes % kConflictingStride != 0) return std::nullopt;
  return DenseAxisBefore(map.formula, load, last);
}

// The domain's own order, unless a load is transposed: then tiles, so that both it and the stores
// use whole cache lines.
std::vector<ProgramAxis> ChooseAxes(const plan::Map& map, int tasks) {
  std::vector<ProgramAxis> axes = NaturalAxes(map.domain, tasks);
  for (const plan::Term& term : map.formula.terms) {
    if (term.kind != plan::Term::Kind::kLoad) continue;
    const std::optional<int> dense = TransposedAxis(map, term);
    if (!dense) continue;
    const auto split = [&](int axis, int64_t most) {
      const int64_t side = std::gcd(map.domain[axis], most);
      axes[axis + 1] = {axis, map.domain[axis] / side, side};
      axes.push_back({axis, side});
    };
    split(*dense, 64);
    split(static_cast<int>(map.domain.size()) - 1, 8);
    break;
  }
  return axes;
}

class MapKernel final : public Kernel {
 public:
  MapKernel(const plan::Map& map, const Batch& batch)
      : program_(MakeProgram(map.formula, ChooseAxes(map, batch.tasks), plan::kNoTerm, batch)),
        points_(plan::ElementCount(map.domain) * batch.tasks) {}

  void Run(const Context& context) const override {
    const int64_t block = program_.block_points;
    context.pool.ForEach(
        plan::CeilDivide(points_, block), block * program_.point_work,
        [&](int64_t first, int64_t last) {
          Evaluator(program_, context).Store(first * block, std::min(last * block, points_));
        });
  }

 private:
  Program program_;
  int64_t points_;
};

}  // namespace

std::unique_ptr<Kernel> MakeMapKernel(const plan::Map& map, const Batch& batch) {
  return std::make_unique<MapKernel>(map, batch);
}

}  // namespace phasor::cpu
