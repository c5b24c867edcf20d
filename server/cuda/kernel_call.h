#ifndef PHASOR_CUDA_KERNEL_CALL_H_
#define PHASOR_CUDA_KERNEL_CALL_H_

#include <cstdint>
#include <string>
#include <vector>

#include "cuda/kernels/arguments.h"
#include "plan/plan.h"

// From primitives to CUDA C++. Nothing here needs a GPU, and the source holds only what a plan
// does: numbers and the names of ops, never a caller's text.
namespace phasor::cuda {

// All that decides a compiled kernel.
struct KernelSource {
  // Defines Run(kernel::Arguments, then a pointer and a task's stride in bytes for each operand).
  std::string code;
  int threads = kernel::kBlockThreads;
  int shared_bytes = 0;
  // If not empty, the kernel needs the TwiddleTable of these, as `twiddle_dtype`.
  plan::Radices twiddle_radices;
  plan::DType twiddle_dtype = plan::DType::kComplex64;
};

// One launch, for one task. A batch repeats it along the grid's y.
struct KernelCall {
  KernelSource source;
  int64_t blocks = 1;
  kernel::Arguments arguments;
  std::vector<plan::Operand> operands;
  int64_t scratch_bytes = 0;
};

KernelCall GenerateMap(const plan::Map& map, const plan::Plan& plan);

// One call, or two if blocks share a kept point. A histogram's adds its counts to scratch memory
// instead of writing the output, and a top-k's leaves its keys there.
std::vector<KernelCall> GenerateReduce(const plan::Reduce& reduce, const plan::Plan& plan);

// Requires a plan made under RulesFor(shared_bytes), the most that a block may have.
KernelCall GenerateTransform(const plan::FusedTransform& transform, const plan::Plan& plan,
                             int64_t shared_bytes);

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_KERNEL_CALL_H_
