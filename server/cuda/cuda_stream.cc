#include "cuda/cuda_stream.h"

#include <array>
#include <utility>

#include "cuda/cuda_executable.h"
#include "cuda/owned.h"

namespace phasor::cuda {
namespace {

class CudaStream final : public device::Stream {
 public:
  explicit CudaStream(int64_t work_per_ms) : most_spin_work_(25 * work_per_ms) {}

  absl::Status Open(device::Priority priority) {
    PHASOR_ASSIGN_OR_RETURN(stream_,
                            CreateOwnedStream(priority == device::Priority::kUrgent ? -1 : 0));
    PHASOR_ASSIGN_OR_RETURN(end_, Own<OwnedEvent>(cudaEventCreateWithFlags,
                                                  cudaEventBlockingSync | cudaEventDisableTiming));
    for (OwnedEvent& mark : marks_) {
      PHASOR_ASSIGN_OR_RETURN(mark, Own<OwnedEvent>(cudaEventCreateWithFlags, cudaEventDefault));
    }
    return absl::OkStatus();
  }

  absl::Status Copy(void* to, const void* from, int64_t bytes) override {
    constexpr int kWorkPerBusByte = 50;
    if (bytes == 0) return absl::OkStatus();
    queued_work_ += bytes * kWorkPerBusByte;
    return ToStatus(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()));
  }

  absl::Status Zero(void* to, int64_t bytes) override {
    if (bytes == 0) return absl::OkStatus();
    queued_work_ += bytes;
    return ToStatus(cudaMemsetAsync(to, 0, bytes, stream_.get()));
  }

  absl::Status Launch(const device::Executable& executable, int first, int last,
                      const device::Bindings& bindings) override {
    const auto& ours = static_cast<const CudaExecutable&>(executable);
    for (int step = first; step < last; ++step) {
      queued_work_ += ours.plan().steps[step].work * ours.tasks();
      PHASOR_RETURN_IF_ERROR(ours.Launch(stream_.get(), step, bindings));
    }
    return absl::OkStatus();
  }

  absl::Status Mark(int mark) override {
    return ToStatus(cudaEventRecord(marks_[mark].get(), stream_.get()));
  }

  double SecondsBetween(int earlier, int later) override {
    float milliseconds = 0;
    ToStatus(cudaEventElapsedTime(&milliseconds, marks_[earlier].get(), marks_[later].get()))
        .IgnoreError();
    return milliseconds * 1e-3;
  }

  // Waking from sleep takes up to 0.3 ms in a virtual machine, which only long work can afford.
  absl::Status Wait() override {
    if (std::exchange(queued_work_, 0) <= most_spin_work_) {
      return ToStatus(cudaStreamSynchronize(stream_.get()));
    }
    PHASOR_RETURN_IF_CUDA_ERROR(cudaEventRecord(end_.get(), stream_.get()));
    return ToStatus(cudaEventSynchronize(end_.get()));
  }

 private:
  OwnedStream stream_;
  OwnedEvent end_;
  std::array<OwnedEvent, kMarks> marks_;
  int64_t most_spin_work_;
  int64_t queued_work_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<device::Stream>> CreateCudaStream(device::Priority priority,
                                                                 int64_t work_per_ms) {
  auto stream = std::make_unique<CudaStream>(work_per_ms);
  PHASOR_RETURN_IF_ERROR(stream->Open(priority));
  return stream;
}

}  // namespace phasor::cuda
