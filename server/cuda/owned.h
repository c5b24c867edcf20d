#ifndef PHASOR_CUDA_OWNED_H_
#define PHASOR_CUDA_OWNED_H_

#include <cuda_runtime_api.h>

#include <memory>
#include <type_traits>

#include "absl/status/statusor.h"
#include "cuda/status.h"

namespace phasor::cuda {

// A destroy can only fail after a fatal error, which Device::Health reports.
template <auto kDestroy>
struct Destroyer {
  template <typename Handle>
  void operator()(Handle handle) const {
    kDestroy(handle);
  }
};

// Owns one of CUDA's handles, which are all pointers. Destruction does not wait for queued work.
template <typename Handle, auto kDestroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<kDestroy>>;

using OwnedStream = Owned<cudaStream_t, cudaStreamDestroy>;
using OwnedEvent = Owned<cudaEvent_t, cudaEventDestroy>;

// Calls create(&handle, arguments...) and takes the handle.
template <typename Owner, typename Create, typename... Arguments>
absl::StatusOr<Owner> Own(Create create, Arguments... arguments) {
  typename Owner::pointer handle = nullptr;
  PHASOR_RETURN_IF_CUDA_ERROR(create(&handle, arguments...));
  return Owner(handle);
}

// Non-blocking, so a library's stray use of the default stream cannot stall our batches. A lower
// `priority` goes first.
inline absl::StatusOr<OwnedStream> CreateOwnedStream(int priority = 0) {
  return Own<OwnedStream>(cudaStreamCreateWithPriority, cudaStreamNonBlocking, priority);
}

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_OWNED_H_
