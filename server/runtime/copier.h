#ifndef PHASOR_RUNTIME_COPIER_H_
#define PHASOR_RUNTIME_COPIER_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/status/statusor.h"
#include "device/device.h"
#include "runtime/array.h"
#include "runtime/host_bytes.h"
#include "runtime/pinned_pool.h"

namespace phasor::runtime {

// Moves bytes between a device and the network's buffers, with one copy by the host on the way in
// and none on the way out. Every method blocks until its bytes have arrived. Thread-safe. Must
// outlive the pieces that it returns.
class Copier {
 public:
  Copier(device::Device& device, int64_t pinned_bytes)
      : device_(device), pool_(device, pinned_bytes) {}

  // These follow the work queued on `stream`, and wait for it too.
  absl::Status ToDevice(device::Stream& stream, std::byte* to, const Views& from);
  absl::StatusOr<Pieces> FromDevice(device::Stream& stream, const std::byte* from, int64_t size);

  // These use streams of their own, and so wait for no call. The range must be inside the array.
  // A piece may share the array's memory.
  absl::Status Write(const Array& array, int64_t offset, const Views& from);
  absl::StatusOr<Pieces> Read(const std::shared_ptr<const Array>& array, int64_t offset,
                              int64_t size);

  int64_t pinned_bytes() const { return pool_.bytes(); }

 private:
  absl::StatusOr<std::shared_ptr<device::Stream>> BorrowStream();

  device::Device& device_;
  PinnedPool pool_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<device::Stream>> idle_streams_;
};

// Returns `queued`, the outcome of queuing work, once that work no longer uses any memory.
inline absl::Status Settle(device::Stream& stream, absl::Status queued) {
  queued.Update(stream.Wait());
  return queued;
}

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_COPIER_H_
