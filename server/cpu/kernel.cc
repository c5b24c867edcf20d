#include "cpu/kernel.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/status_macros.h"

namespace phasor::cpu {
namespace {

using MadeKernel = absl::StatusOr<std::unique_ptr<Kernel>>;

class TaskByTaskKernel final : public Kernel {
 public:
  explicit TaskByTaskKernel(std::vector<std::unique_ptr<Kernel>> kernels)
      : kernels_(std::move(kernels)) {}

  void Run(const Context& context) const override {
    for (const auto& kernel : kernels_) kernel->Run(context);
  }

  int64_t scratch_bytes() const override { return kernels_.front()->scratch_bytes(); }

 private:
  std::vector<std::unique_ptr<Kernel>> kernels_;
};

// Whether the batch's arrays lie end to end. They do not if they are only parts of their buffers.
bool IsDense(const plan::Reduce& reduce, const Batch& batch) {
  return batch.TaskStride(reduce.output) == plan::ElementCount(reduce.kept) * reduce.count;
}

bool IsDense(const plan::Transform& transform, const Batch& batch) {
  return std::ranges::all_of(std::array{transform.input, transform.output}, [&](auto operand) {
    plan::Shape shape = transform.shape;
    if (transform.kind != plan::DftKind::kComplex && IsComplex(operand.dtype)) {
      shape[transform.axes.back()] = shape[transform.axes.back()] / 2 + 1;
    }
    return batch.TaskStride(operand) == plan::ElementCount(shape);
  });
}

void MoveToNextTask(plan::Reduce& reduce, const Batch& batch) {
  reduce.output.start += batch.TaskStride(reduce.output);
  for (plan::Operand& operand : reduce.formula.operands) operand.start += batch.TaskStride(operand);
}

void MoveToNextTask(plan::Transform& transform, const Batch& batch) {
  transform.input.start += batch.TaskStride(transform.input);
  transform.output.start += batch.TaskStride(transform.output);
}

MadeKernel MakeDense(const plan::Reduce& reduce, const Batch& batch, FftwPlanner& /*planner*/) {
  if (reduce.reduction == plan::Reduction::kHistogram) return MakeHistogramKernel(reduce, batch);
  if (reduce.reduction == plan::Reduction::kTopK) return MakeTopKKernel(reduce, batch);
  return MakeFoldKernel(reduce, batch);
}

MadeKernel MakeDense(const plan::Transform& transform, const Batch& batch, FftwPlanner& planner) {
  if (transform.radices.empty()) return MakeDftKernel(transform, batch, planner);
  return MakeKroneckerKernel(transform, batch);
}

template <typename Primitive>
MadeKernel MakeForBatch(Primitive primitive, const Batch& batch, FftwPlanner& planner) {
  if (IsDense(primitive, batch)) return MakeDense(primitive, batch, planner);
  std::vector<std::unique_ptr<Kernel>> kernels(batch.tasks);
  for (auto& kernel : kernels) {
    PHASOR_ASSIGN_OR_RETURN(kernel, MakeDense(primitive, {batch.plan, 1, batch.threads}, planner));
    MoveToNextTask(primitive, batch);
  }
  return std::make_unique<TaskByTaskKernel>(std::move(kernels));
}

}  // namespace

MadeKernel MakeKernel(const plan::Step& step, const Batch& batch, FftwPlanner& planner) {
  return std::visit(
      plan::Overloaded{
          [&](const plan::Map& map) -> MadeKernel { return MakeMapKernel(map, batch); },
          [](const plan::FusedTransform&) -> MadeKernel {
            return absl::InternalError("the plan was not made under the CPU's fusion rules");
          },
          [&](const auto& primitive) { return MakeForBatch(primitive, batch, planner); }},
      step.primitive);
}

}  // namespace phasor::cpu
