#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "cpu/dft_pass.h"
#include "cpu/kernel.h"
#include "cpu/tile_transform.h"

namespace phasor::cpu {
namespace {

using Passes = std::vector<std::unique_ptr<DftPass>>;

// The first pass goes from the input to the output, and the rest work in place.
class TransformKernel final : public Kernel {
 public:
  TransformKernel(const plan::Transform& transform, Passes passes)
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
  Passes passes_;
};

// How many of the last digits the next pass should take. Shares them evenly among as few passes as
// will keep a tile in the second-level cache, and give each tile enough lines.
size_t DigitsOfNextPass(absl::Span<const int> digits, int64_t tile_rows) {
  const int64_t most = std::clamp<int64_t>(tile_rows, 16, 1024);
  const int64_t length = plan::Product(digits);
  const double passes = std::ceil(std::log2(length) / std::log2(most));
  const double even = std::pow(length, 1 / passes) - 0.5;
  size_t taken = 1;
  for (int64_t rows = digits.back(); taken < digits.size() && rows < even; ++taken) {
    rows *= digits[digits.size() - 1 - taken];
    if (rows > 2 * most) break;
  }
  return taken;
}

}  // namespace

std::unique_ptr<Kernel> MakeKroneckerKernel(const plan::Transform& transform, const Batch& batch) {
  const plan::DType dtype = transform.input.dtype;
  const int64_t elements = plan::ElementCount(transform.shape) * batch.tasks;
  DftPass::Spec spec = {.dtype = dtype, .matrices = elements};
  Passes passes;
  for (absl::Span<const int> digits = transform.radices; !digits.empty();) {
    const auto taken =
        digits.last(DigitsOfNextPass(digits, elements * SizeOf(dtype) / kTileRowBytes));
    spec.columns *= spec.length;
    spec.length = plan::Product(taken);
    spec.matrices /= spec.length;
    passes.push_back(
        MakeTilePass(spec, TileTransform::Kronecker(dtype, taken, transform.direction)));
    digits.remove_suffix(taken.size());
  }
  return std::make_unique<TransformKernel>(transform, std::move(passes));
}

absl::StatusOr<std::unique_ptr<Kernel>> MakeDftKernel(const plan::Transform& transform,
                                                      const Batch& batch, FftwPlanSet& plans) {
  // The real axis comes first if there is one; else the last, which gains most from not being
  // transformed in place.
  plan::Axes axes = transform.axes;
  std::sort(axes.begin(), axes.end() - (transform.kind == plan::DftKind::kComplex ? 0 : 1));
  std::ranges::reverse(axes);

  plan::Shape shape = transform.shape;
  DftPass::Spec spec = {.kind = transform.kind,
                        .direction = transform.direction,
                        .dtype = ComplexOf(transform.input.dtype),
                        .in_place = transform.input == transform.output,
                        .tasks = batch.tasks,
                        .threads = batch.threads};
  Passes passes;
  for (const int axis : axes) {
    spec.matrices = batch.tasks * plan::ElementCount({shape.begin(), shape.begin() + axis});
    spec.length = shape[axis];
    spec.columns = plan::ElementCount({shape.begin() + axis + 1, shape.end()});
    PHASOR_ASSIGN_OR_RETURN(passes.emplace_back(), DftPass::Create(spec, plans));
    if (spec.kind == plan::DftKind::kRealToHalf) shape[axis] = spec.length / 2 + 1;
    spec.kind = plan::DftKind::kComplex;
    spec.in_place = true;
  }
  return std::make_unique<TransformKernel>(transform, std::move(passes));
}

}  // namespace phasor::cpu
