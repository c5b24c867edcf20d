#ifndef PHASOR_CPU_KERNEL_H_
#define PHASOR_CPU_KERNEL_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "cpu/thread_pool.h"
#include "device/executable.h"
#include "plan/plan.h"

namespace phasor::cpu {

class FftwPlanSet;

// What a kernel is prepared for.
struct Batch {
  const plan::Plan& plan;
  int tasks;
  int threads;

  // From one task's elements of an operand to the next task's.
  int64_t TaskStride(const plan::Operand& operand) const {
    return plan.buffers[operand.buffer].bytes / plan::SizeOf(operand.dtype);
  }
};

// What it runs on.
struct Context {
  const device::Executable& executable;
  const device::Bindings& bindings;
  const ThreadPool& pool;

  template <typename T = std::byte>
  T* Address(const plan::Operand& operand) const {
    return reinterpret_cast<T*>(executable.Address(operand, bindings));
  }

  template <typename T>
  T* Scratch() const {
    return reinterpret_cast<T*>(executable.Scratch(bindings));
  }
};

// One step of a plan, ready to run. Immutable, so several threads may run it at once.
class Kernel {
 public:
  virtual ~Kernel() = default;

  // Returns when the step is done for all tasks.
  virtual void Run(const Context& context) const = 0;

  virtual int64_t scratch_bytes() const { return 0; }
};

// The kernel keeps no reference to any of these.
absl::StatusOr<std::unique_ptr<Kernel>> MakeKernel(const plan::Step& step, const Batch& batch,
                                                   FftwPlanSet& plans);

// What it chooses from.
std::unique_ptr<Kernel> MakeMapKernel(const plan::Map& map, const Batch& batch);

// For kSum, kMin, kMax and kArgMax. The result depends on neither the threads nor the batch.
std::unique_ptr<Kernel> MakeFoldKernel(const plan::Reduce& reduce, const Batch& batch);
std::unique_ptr<Kernel> MakeHistogramKernel(const plan::Reduce& reduce, const Batch& batch);
std::unique_ptr<Kernel> MakeTopKKernel(const plan::Reduce& reduce, const Batch& batch);

// For a transform with radices, and one without.
std::unique_ptr<Kernel> MakeKroneckerKernel(const plan::Transform& transform, const Batch& batch);
absl::StatusOr<std::unique_ptr<Kernel>> MakeDftKernel(const plan::Transform& transform,
                                                      const Batch& batch, FftwPlanSet& plans);

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_KERNEL_H_
