#include "cpu/kernel.h"

namespace phasor::cpu {

absl::StatusOr<std::unique_ptr<Kernel>> MakeKernel(const plan::Step& step, const Batch& batch,
                                                   FftwPlanSet& plans) {
  using Made = absl::StatusOr<std::unique_ptr<Kernel>>;
  return std::visit(
      plan::Overloaded{[&](const plan::Map& map) -> Made { return MakeMapKernel(map, batch); },
                       [&](const plan::Reduce& reduce) -> Made {
                         if (reduce.reduction == plan::Reduction::kHistogram)
                           return MakeHistogramKernel(reduce, batch);
                         if (reduce.reduction == plan::Reduction::kTopK)
                           return MakeTopKKernel(reduce, batch);
                         return MakeFoldKernel(reduce, batch);
                       },
                       [&](const plan::Transform& transform) -> Made {
                         if (transform.radices.empty())
                           return MakeDftKernel(transform, batch, plans);
                         return MakeKroneckerKernel(transform, batch);
                       },
                       [](const plan::FusedTransform&) -> Made {
                         return absl::InternalError(
                             "the plan was not made under the CPU's fusion rules");
                       }},
      step.primitive);
}

}  // namespace phasor::cpu
