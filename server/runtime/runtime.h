#ifndef PHASOR_RUNTIME_RUNTIME_H_
#define PHASOR_RUNTIME_RUNTIME_H_

#include <memory>
#include <mutex>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "device/device.h"
#include "runtime/array_store.h"
#include "runtime/budget.h"
#include "runtime/copier.h"
#include "runtime/limits.h"
#include "runtime/scheduler.h"

namespace phasor::runtime {

// All that runs tasks and keeps arrays on one device, which must outlive it. Each part is
// thread-safe.
class Runtime {
 public:
  // INVALID_ARGUMENT if the limits contradict each other or the device.
  static absl::StatusOr<std::unique_ptr<Runtime>> Create(device::Device& device,
                                                         const Limits& limits);

  device::Device& device() const { return device_; }
  const Limits& limits() const { return limits_; }  // With their defaults.
  const Usage& usage() const { return budget_.usage(); }
  Copier& copier() { return copier_; }
  ArrayStore& arrays() { return arrays_; }
  Scheduler& scheduler() { return *scheduler_; }

  // The account of a credential, opened at its first use. It lasts as long as the runtime.
  Account& AccountOf(const std::string& credential);

 private:
  Runtime(device::Device& device, const Limits& limits);

  device::Device& device_;
  const Limits limits_;
  Budget budget_;
  std::mutex mutex_;
  absl::flat_hash_map<std::string, std::unique_ptr<Account>> accounts_;
  Copier copier_;
  ArrayStore arrays_;
  std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_RUNTIME_H_
