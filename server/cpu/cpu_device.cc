#include "cpu/cpu_device.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "cpu/fftw_planner.h"
#include "cpu/kernel.h"
#include "cpu/memory_pool.h"
#include "cpu/resources.h"
#include "cpu/thread_pool.h"
#include "plan/key_writer.h"

namespace phasor::cpu {
namespace {

constexpr int64_t kWorkPerThreadPerMs = 8'000'000;
constexpr int64_t kMostIdleBytes = int64_t{1} << 30;

using Kernels = std::vector<std::shared_ptr<const Kernel>>;

// Equal for transforms that do the same to the same memory.
std::string KeyOf(const plan::Transform& transform, const plan::Plan& plan) {
  plan::KeyWriter key;
  key.Write(transform.shape, transform.axes, transform.kind, transform.direction,
            transform.radices);
  for (const plan::Operand& operand : {transform.input, transform.output}) {
    const plan::Buffer& buffer = plan.buffers[operand.buffer];
    key.Write(operand.dtype, buffer.role, buffer.index, buffer.offset);
  }
  return std::move(key).Finish();
}

class CpuExecutable final : public device::Executable {
 public:
  CpuExecutable(std::shared_ptr<const plan::Plan> plan, int tasks, Kernels kernels,
                int64_t table_bytes)
      : Executable(std::move(plan), tasks),
        kernels_(std::move(kernels)),
        table_bytes_(table_bytes) {
    for (const auto& kernel : kernels_) {
      scratch_bytes_ = std::max(scratch_bytes_, kernel->scratch_bytes());
    }
  }

  const Kernel& kernel(int step) const { return *kernels_[step]; }
  int64_t table_bytes() const override { return table_bytes_; }

 private:
  int64_t scratch_bytes() const override { return scratch_bytes_; }

  Kernels kernels_;
  int64_t table_bytes_;
  int64_t scratch_bytes_ = 0;
};

// Does its work as it is queued.
class CpuStream final : public device::Stream {
 public:
  explicit CpuStream(const ThreadPool& pool) : pool_(pool) {}

  absl::Status Copy(void* to, const void* from, int64_t bytes) override {
    return ForBytes(bytes, [&](int64_t first, int64_t last) {
      std::memcpy(static_cast<std::byte*>(to) + first, static_cast<const std::byte*>(from) + first,
                  last - first);
    });
  }

  absl::Status Zero(void* to, int64_t bytes) override {
    return ForBytes(bytes, [&](int64_t first, int64_t last) {
      std::memset(static_cast<std::byte*>(to) + first, 0, last - first);
    });
  }

  absl::Status Launch(const device::Executable& executable, int first, int last,
                      const device::Bindings& bindings) override {
    for (int step = first; step < last; ++step) {
      static_cast<const CpuExecutable&>(executable).kernel(step).Run({executable, bindings, pool_});
    }
    return absl::OkStatus();
  }

  absl::Status Mark(int mark) override {
    marks_[mark] = std::chrono::steady_clock::now();
    return absl::OkStatus();
  }

  double SecondsBetween(int earlier, int later) override {
    return std::chrono::duration<double>(marks_[later] - marks_[earlier]).count();
  }

  absl::Status Wait() override { return absl::OkStatus(); }

 private:
  absl::Status ForBytes(int64_t bytes, absl::FunctionRef<void(int64_t, int64_t)> body) const {
    if (bytes > 0) pool_.ForEach(bytes, 1, body);
    return absl::OkStatus();
  }

  const ThreadPool& pool_;
  std::array<std::chrono::steady_clock::time_point, kMarks> marks_;
};

class CpuDevice final : public device::Device {
 public:
  CpuDevice(int threads, int64_t free_bytes)
      : properties_{.backend = "cpu",
                    .name = absl::StrCat(ProcessorName(), ", ", threads,
                                         threads == 1 ? " thread" : " threads"),
                    .free_bytes = free_bytes,
                    .is_host = true,
                    // Two even on one core, so that a short call can pass a long one.
                    .streams = std::clamp(threads, 2, 8),
                    .work_per_ms = kWorkPerThreadPerMs * threads},
        pool_(threads, properties_.streams + 1),  // The runtime adds one for brief calls.
        memory_({.idle_bytes = std::min(free_bytes / 8, kMostIdleBytes),
                 .total_bytes = free_bytes / 2}) {}

  const Properties& properties() const override { return properties_; }

  absl::StatusOr<device::Memory> Allocate(int64_t bytes) override {
    return memory_.Allocate(bytes);
  }

  absl::StatusOr<device::Memory> AllocatePinned(int64_t bytes) override { return Allocate(bytes); }

  absl::StatusOr<device::Memory> Pin(void* pages, int64_t /*bytes*/) override {
    return device::Memory(static_cast<std::byte*>(pages), [](std::byte*) {});
  }

  absl::StatusOr<std::unique_ptr<device::Stream>> CreateStream(
      device::Priority /*priority*/) override {
    return std::make_unique<CpuStream>(pool_);
  }

  absl::StatusOr<std::unique_ptr<device::Executable>> Compile(
      std::shared_ptr<const plan::Plan> plan, int tasks) override {
    const Batch batch{*plan, tasks, pool_.threads()};
    FftwPlanSet plans(planner_);
    Kernels kernels;
    // An unrolled loop repeats its transforms, whose tables are large and slow to make.
    std::map<std::string, std::shared_ptr<const Kernel>> transforms;
    for (const plan::Step& step : plan->steps) {
      const auto* transform = std::get_if<plan::Transform>(&step.primitive);
      std::shared_ptr<const Kernel> own;
      auto& kernel = transform != nullptr ? transforms[KeyOf(*transform, *plan)] : own;
      if (kernel == nullptr) {
        PHASOR_ASSIGN_OR_RETURN(kernel, MakeKernel(step, batch, plans));
      }
      kernels.push_back(kernel);
    }
    return std::make_unique<CpuExecutable>(std::move(plan), tasks, std::move(kernels),
                                           plans.table_bytes());
  }

  CacheCounts cache_counts() const override { return planner_.counts(); }

  absl::Status Health() const override { return absl::OkStatus(); }

 private:
  Properties properties_;
  ThreadPool pool_;
  MemoryPool memory_;
  FftwPlanner planner_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<device::Device>> OpenDevice(const Options& options) {
  if (options.threads < 0) {
    return absl::InvalidArgumentError(absl::StrCat("threads is ", options.threads,
                                                   "; use a positive number, or 0 for every core"));
  }
  const int threads = options.threads > 0 ? options.threads : CoresWithinQuota(AllowedCores());
  return std::make_unique<CpuDevice>(threads, FreeMemory());
}

}  // namespace phasor::cpu
