#ifndef PHASOR_DEVICE_DEVICE_H_
#define PHASOR_DEVICE_DEVICE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "device/executable.h"
#include "plan/fusion_rules.h"
#include "plan/plan.h"

// What the runtime needs of a back end. Throughout, RESOURCE_EXHAUSTED means that only the request
// at hand failed; whether anything worse happened, Device::Health tells.
namespace phasor::device {

// Owns memory, aligned to kAlignment and not cleared. Its owner must keep it until the streams
// that use it are done, and must free it before its Device.
using Memory = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

// Urgent work need not wait for the end of a usual step that has begun, if the device can help it.
enum class Priority : uint8_t { kUsual, kUrgent };

// Runs work in the order it was queued. For one thread at a time. Queuing may or may not wait for
// the work, so the memory that it names must stay untouched until Wait returns.
class Stream {
 public:
  virtual ~Stream() = default;

  // Copies between any two of device, pinned and ordinary memory. Ordinary memory is slow.
  virtual absl::Status Copy(void* to, const void* from, int64_t bytes) = 0;

  // Clears device memory.
  virtual absl::Status Zero(void* to, int64_t bytes) = 0;

  // Queues steps [first, last) of an executable from this stream's device.
  virtual absl::Status Launch(const Executable& executable, int first, int last,
                              const Bindings& bindings) = 0;

  // Notes the time at which the work queued so far ends, under a `mark` below kMarks. Once Wait
  // has returned, SecondsBetween compares two. A mark costs a few microseconds on a GPU.
  static constexpr int kMarks = 4;
  virtual absl::Status Mark(int mark) = 0;
  virtual double SecondsBetween(int earlier, int later) = 0;

  // Blocks until all queued work has ended or failed. Spins for short work, and sleeps for long.
  virtual absl::Status Wait() = 0;
};

// Thread-safe. Must outlive all that it makes.
class Device {
 public:
  struct Properties {
    std::string backend;  // "cuda" or "cpu".
    std::string name;
    int64_t free_bytes = 0;   // When the device was opened.
    bool is_host = false;     // Whether device memory is ordinary memory, so copies are needless.
    int streams = 1;          // How many are worth keeping busy.
    int64_t work_per_ms = 0;  // In the units of plan::Step::work.
    plan::FusionRules rules;
  };

  struct CacheCounts {
    int64_t hits = 0;
    int64_t misses = 0;
  };

  virtual ~Device() = default;

  virtual const Properties& properties() const = 0;

  // Device memory, from a pool: quick, and never waits for other work.
  virtual absl::StatusOr<Memory> Allocate(int64_t bytes) = 0;

  // Host memory that the device copies at full speed, and that steps can be bound to directly,
  // which pays for small arrays. Slow to make and to free, so the caller should pool it.
  virtual absl::StatusOr<Memory> AllocatePinned(int64_t bytes) = 0;

  // Makes the caller's own pages pinned memory for as long as the result lives. The result points
  // at them as the device sees them, and does not own them. Slow.
  virtual absl::StatusOr<Memory> Pin(void* pages, int64_t bytes) = 0;

  virtual absl::StatusOr<std::unique_ptr<Stream>> CreateStream(Priority priority) = 0;

  // Prepares a plan, made under properties().rules, for batches of exactly `tasks`. May take
  // seconds, but holds up no stream meanwhile.
  virtual absl::StatusOr<std::unique_ptr<Executable>> Compile(
      std::shared_ptr<const plan::Plan> plan, int tasks) = 0;

  // Look-ups in the device's bounded cache of kernels and library plans.
  virtual CacheCounts cache_counts() const = 0;

  // INTERNAL from the first error that the device cannot recover from.
  virtual absl::Status Health() const = 0;
};

}  // namespace phasor::device

#endif  // PHASOR_DEVICE_DEVICE_H_
