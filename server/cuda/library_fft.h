#ifndef PHASOR_CUDA_LIBRARY_FFT_H_
#define PHASOR_CUDA_LIBRARY_FFT_H_

#include <cuda_runtime_api.h>
#include <cufft.h>

#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "plan/plan.h"

namespace phasor::cuda {

// A cuFFT plan for complex or forward real transforms. Thread-safe: launches take turns to enqueue,
// and each brings its own work area, which is all that cuFFT asks of concurrent executions.
class LibraryFft {
 public:
  struct Layout {
    // Requires a transform that is simple, as FusionRules has it.
    static Layout Of(const plan::Transform& transform, int tasks);
    std::string Key() const;

    // An estimate, since cuFFT does not tell.
    int64_t TableBytes() const;

    plan::DType dtype;  // Of the input.
    plan::Shape lengths;
    int64_t stride;  // Between a line's elements. If not 1, the lines are neighbours.
    int64_t batch;
    // Executions, one after another in memory. cuFFT has only one batch axis, and two tasks must
    // never share a real transform.
    int repeats;
  };

  // May take hundreds of milliseconds.
  static absl::StatusOr<std::shared_ptr<const LibraryFft>> Create(const Layout& layout);

  LibraryFft(cufftHandle handle, Layout layout) : handle_(handle), layout_(std::move(layout)) {}
  LibraryFft(const LibraryFft&) = delete;
  LibraryFft& operator=(const LibraryFft&) = delete;
  ~LibraryFft() { cufftDestroy(handle_); }

  int64_t scratch_bytes() const { return static_cast<int64_t>(scratch_bytes_); }

  // Leaves `input` as it is, unless it is also `output`.
  absl::Status Launch(cudaStream_t stream, plan::Direction direction, std::byte* input,
                      std::byte* output, std::byte* scratch) const;

 private:
  cufftHandle handle_;
  Layout layout_;
  size_t scratch_bytes_ = 0;
  mutable std::mutex mutex_;
};

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_LIBRARY_FFT_H_
