#include "cuda/cuda_executable.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "cuda/top_k/top_k.h"

namespace phasor::cuda {

// Turns steps into actions, and then compiles the kernels that those are waiting for.
class CudaExecutable::Builder {
 public:
  Builder(CudaExecutable& executable, Toolchain& toolchain)
      : self_(executable), toolchain_(toolchain) {}

  absl::Status Add(const plan::Map& map) {
    AddCall(GenerateMap(map, self_.plan()));
    return absl::OkStatus();
  }

  absl::Status Add(const plan::FusedTransform& transform) {
    KernelCall call = GenerateTransform(transform, self_.plan(), toolchain_.shared_bytes);
    // Each pass starts where the one before ended, on data that is still in cache.
    call.arguments.backwards = self_.steps_.size() % 2 == 0;
    AddCall(std::move(call));
    return absl::OkStatus();
  }

  absl::Status Add(const plan::Transform& transform) {
    const auto layout = LibraryFft::Layout::Of(transform, self_.tasks());
    std::shared_ptr<const LibraryFft>& fft = ffts_[layout.Key()];
    if (fft == nullptr) {
      const auto create = [layout] { return LibraryFft::Create(layout); };
      const int64_t weight = 1 + layout.TableBytes() / Toolchain::kTableBytesPerFft;
      PHASOR_ASSIGN_OR_RETURN(fft, toolchain_.ffts.Get(layout.Key(), create, weight));
      self_.table_bytes_ += layout.TableBytes();
    }
    NeedScratch(fft->scratch_bytes());
    AddAction(
        [&self = self_, &transform, fft](cudaStream_t stream, const device::Bindings& bindings) {
          return fft->Launch(stream, transform.direction, self.Address(transform.input, bindings),
                             self.Address(transform.output, bindings), self.Scratch(bindings));
        });
    return absl::OkStatus();
  }

  absl::Status Add(const plan::Reduce& reduce) {
    std::vector<KernelCall> calls = GenerateReduce(reduce, self_.plan());
    if (reduce.reduction == plan::Reduction::kHistogram) {
      AddHistogram(std::move(calls[0]), reduce.output);
      return absl::OkStatus();
    }
    for (KernelCall& call : calls) AddCall(std::move(call));
    return reduce.reduction == plan::Reduction::kTopK ? AddSort(reduce) : absl::OkStatus();
  }

  absl::Status CompileKernels() {
    constexpr size_t kMostThreads = 8;  // A multislice has about six kernels.
    std::vector<decltype(wanted_)::value_type*> wanted;
    for (auto& entry : wanted_) wanted.push_back(&entry);
    std::atomic<size_t> next = 0;
    const auto work = [&] {
      for (size_t i = next++; i < wanted.size(); i = next++) {
        auto& [key, slot] = *wanted[i];
        *slot.kernel =
            toolchain_.kernels.Get(key, [source = slot.source, capability = toolchain_.capability] {
              return Kernel::Create(source, capability);
            });
      }
    };
    {
      std::vector<std::jthread> helpers;
      while (helpers.size() + 1 < std::min(kMostThreads, wanted.size())) helpers.emplace_back(work);
      work();
    }
    for (const auto* entry : wanted) PHASOR_RETURN_IF_ERROR(entry->second.kernel->status());
    return absl::OkStatus();
  }

 private:
  // A kernel that CompileKernels will fill in.
  struct Slot {
    KernelSource source;
    std::shared_ptr<SharedCache<Kernel>::Result> kernel =
        std::make_shared<SharedCache<Kernel>::Result>();
  };

  void AddAction(Action action) { self_.steps_.back().push_back(std::move(action)); }
  void NeedScratch(int64_t bytes) { self_.scratch_bytes_ = std::max(self_.scratch_bytes_, bytes); }

  void AddCall(KernelCall call) {
    NeedScratch(call.scratch_bytes * self_.tasks());
    std::string key = absl::StrCat(call.source.shared_bytes, " ", call.source.code);
    auto kernel = wanted_.try_emplace(std::move(key), Slot{std::exchange(call.source, {})})
                      .first->second.kernel;
    AddAction([&self = self_, call = std::move(call), kernel = std::move(kernel)](
                  cudaStream_t stream, const device::Bindings& bindings) {
      absl::InlinedVector<Kernel::Pointer, 8> pointers;
      for (const plan::Operand& operand : call.operands) {
        pointers.push_back(
            {self.Address(operand, bindings), self.plan().buffers[operand.buffer].bytes});
      }
      kernel::Arguments arguments = call.arguments;
      arguments.scratch = self.Scratch(bindings);
      return kernel->value()->Launch(stream, call.blocks, self.tasks(), arguments,
                                     absl::MakeSpan(pointers));
    });
  }

  // Counts in scratch memory, since the output may be across the bus, where atomics crawl.
  void AddHistogram(KernelCall call, plan::Operand output) {
    const int64_t bytes = call.scratch_bytes * self_.tasks();
    AddAction([&self = self_, bytes](cudaStream_t stream, const device::Bindings& bindings) {
      return ToStatus(cudaMemsetAsync(self.Scratch(bindings), 0, bytes, stream));
    });
    AddCall(std::move(call));
    AddAction(
        [&self = self_, bytes, output](cudaStream_t stream, const device::Bindings& bindings) {
          return ToStatus(cudaMemcpyAsync(self.Address(output, bindings), self.Scratch(bindings),
                                          bytes, cudaMemcpyDefault, stream));
        });
  }

  absl::Status AddSort(const plan::Reduce& reduce) {
    const TopK top = {plan::ElementCount(reduce.kept) * self_.tasks(),
                      plan::ElementCount(reduce.reduced), reduce.count,
                      SizeOf(reduce.formula.terms[reduce.value].dtype), toolchain_.shared_bytes};
    int64_t bytes = 0;
    PHASOR_RETURN_IF_CUDA_ERROR(top.ScratchBytes(bytes));
    NeedScratch(bytes);
    AddAction([&self = self_, top, output = reduce.output](cudaStream_t stream,
                                                           const device::Bindings& bindings) {
      auto* places = reinterpret_cast<int64_t*>(self.Address(output, bindings));
      return ToStatus(top.Launch(stream, self.Scratch(bindings), places));
    });
    return absl::OkStatus();
  }

  CudaExecutable& self_;
  Toolchain& toolchain_;
  std::map<std::string, Slot> wanted_;
  std::map<std::string, std::shared_ptr<const LibraryFft>> ffts_;
};

absl::StatusOr<std::unique_ptr<CudaExecutable>> CudaExecutable::Create(
    std::shared_ptr<const plan::Plan> plan, int tasks, Toolchain& toolchain) {
  std::unique_ptr<CudaExecutable> executable(new CudaExecutable(std::move(plan), tasks));
  Builder builder(*executable, toolchain);
  for (const plan::Step& step : executable->plan().steps) {
    executable->steps_.emplace_back();
    PHASOR_RETURN_IF_ERROR(
        std::visit([&](const auto& primitive) { return builder.Add(primitive); }, step.primitive));
  }
  PHASOR_RETURN_IF_ERROR(builder.CompileKernels());
  return executable;
}

absl::Status CudaExecutable::Launch(cudaStream_t stream, int step,
                                    const device::Bindings& bindings) const {
  for (const Action& action : steps_[step]) PHASOR_RETURN_IF_ERROR(action(stream, bindings));
  return absl::OkStatus();
}

}  // namespace phasor::cuda
