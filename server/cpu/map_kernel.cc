#include <algorithm>

#include "cpu/evaluator.h"
#include "cpu/kernel.h"
#include "cpu/program.h"

namespace phasor::cpu {
namespace {

class MapKernel final : public Kernel {
 public:
  MapKernel(const plan::Map& map, const Batch& batch)
      : program_(MakeProgram(map.formula, map.domain, NaturalOrder(map.domain.size()),
                             plan::kNoTerm, batch)),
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
