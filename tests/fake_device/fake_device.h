#ifndef PHASOR_TESTS_FAKE_DEVICE_FAKE_DEVICE_H_
#define PHASOR_TESTS_FAKE_DEVICE_FAKE_DEVICE_H_

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

#include "device/device.h"

namespace phasor::test {

// Holds up the threads that come to it while it is shut. Thread-safe.
class Gate {
 public:
  // Holds up the next `count` threads, and lets any after them through.
  void Hold(int count);

  // Blocks until all of those have come.
  void AwaitHeld();

  // Lets everyone through.
  void Open();

  void Pass();

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int to_hold_ = 0;
  int openings_ = 0;
};

// A stand-in for a GPU that computes on the CPU, with faults to order. Its streams do nothing
// until they are waited for, and its memory comes full of garbage. Thread-safe.
class FakeDevice final : public device::Device {
 public:
  // A step that moves about this many bytes takes its "millisecond".
  static constexpr int64_t kWorkPerMs = 1 << 22;

  explicit FakeDevice(bool is_host = false);

  // Each launch and each compilation passes its gate.
  Gate& launch_gate() { return launch_gate_; }
  Gate& compile_gate() { return compile_gate_; }

  // From now on, all work fails with INTERNAL.
  void Break() { broken_ = true; }
  void FailAllocationsAbove(int64_t bytes) { largest_allocation_ = bytes; }

  int launches() const { return launches_; }
  int compilations() const { return compilations_; }
  int64_t allocated_bytes() const { return allocated_bytes_; }    // Not counting pinned memory.
  int64_t registered_bytes() const { return registered_bytes_; }  // By Pin.

  const Properties& properties() const override { return properties_; }
  absl::StatusOr<device::Memory> Allocate(int64_t bytes) override;
  absl::StatusOr<device::Memory> AllocatePinned(int64_t bytes) override;
  absl::StatusOr<device::Memory> Pin(void* pages, int64_t bytes) override;
  absl::StatusOr<std::unique_ptr<device::Stream>> CreateStream(device::Priority priority) override;
  absl::StatusOr<std::unique_ptr<device::Executable>> Compile(
      std::shared_ptr<const plan::Plan> plan, int tasks) override;
  CacheCounts cache_counts() const override { return cpu_->cache_counts(); }
  absl::Status Health() const override;

 private:
  class DeferredStream;

  std::unique_ptr<device::Device> cpu_;
  Properties properties_;
  Gate launch_gate_;
  Gate compile_gate_;
  std::atomic<bool> broken_ = false;
  std::atomic<int64_t> largest_allocation_ = INT64_MAX;
  std::atomic<int> launches_ = 0;
  std::atomic<int> compilations_ = 0;
  std::atomic<int64_t> allocated_bytes_ = 0;
  std::atomic<int64_t> registered_bytes_ = 0;
};

}  // namespace phasor::test

#endif  // PHASOR_TESTS_FAKE_DEVICE_FAKE_DEVICE_H_
