#include <algorithm>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "cpu/dft_pass.h"
#include "cpu/kernel.h"

namespace phasor::cpu {
namespace {

// One pass for each axis: the first from the input to the output, and the rest in place.
class DftKernel final : public Kernel {
 public:
  DftKernel(const plan::Transform& transform, std::vector<std::unique_ptr<DftPass>> passes)
      : input_(transform.input), output_(transform.output), passes_(std::move(passes)) {}

  void Run(const Context& context) const override {
    std::byte* from = context.Address(input_);
    std::byte* to = context.Address(output_);
    for (const auto& pass : passes_) pass->Run(std::exchange(from, to), to, context);
  }

  int64_t scratch_bytes() const override {
    int64_t bytes = 0;
    for (const auto& pass : passes_) bytes = std::max(bytes, pass->scratch_bytes());
    return bytes;
  }

 private:
  plan::Operand input_;
  plan::Operand output_;
  std::vector<std::unique_ptr<DftPass>> passes_;
};

int64_t Misalignment(const plan::Operand& operand) {
  static_assert(device::kBindingAlignment % kFftwAlignment == 0);
  return operand.start * SizeOf(operand.dtype) & (kFftwAlignment - 1);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Kernel>> MakeDftKernel(const plan::Transform& transform,
                                                      const Batch& batch, FftwPlanner& planner) {
  // The real axis comes first if there is one; else the last, which gains most from not being
  // transformed in place.
  plan::Axes axes = transform.axes;
  std::sort(axes.begin(), axes.end() - (transform.kind == plan::DftKind::kComplex ? 0 : 1));
  std::ranges::reverse(axes);

  plan::Shape shape = transform.shape;
  DftPass::Spec spec = {.kind = transform.kind,
                        .direction = transform.direction,
                        .complex_dtype = ComplexOf(transform.input.dtype),
                        .in_place = transform.input == transform.output,
                        .input_misalignment = Misalignment(transform.input),
                        .output_misalignment = Misalignment(transform.output),
                        .threads = batch.threads};
  std::vector<std::unique_ptr<DftPass>> passes;
  for (const int axis : axes) {
    spec.matrices = batch.tasks * plan::ElementCount({shape.begin(), shape.begin() + axis});
    spec.length = shape[axis];
    spec.columns = plan::ElementCount({shape.begin() + axis + 1, shape.end()});
    PHASOR_ASSIGN_OR_RETURN(passes.emplace_back(), DftPass::Create(spec, planner));
    if (spec.kind == plan::DftKind::kRealToHalf) shape[axis] = spec.length / 2 + 1;
    spec.kind = plan::DftKind::kComplex;
    spec.in_place = true;
    spec.input_misalignment = spec.output_misalignment;
  }
  return std::make_unique<DftKernel>(transform, std::move(passes));
}

}  // namespace phasor::cpu
