#ifndef PHASOR_CUDA_SHARED_CACHE_H_
#define PHASOR_CUDA_SHARED_CACHE_H_

#include <future>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "device/device.h"
#include "device/lru_cache.h"

namespace phasor::cuda {

// A bounded cache of things that are slow to make. Thread-safe. Those who ask for a value while
// it is being made wait for that one, and nobody else waits at all. Failures are not kept.
template <typename T>
class SharedCache {
 public:
  using Result = absl::StatusOr<std::shared_ptr<const T>>;

  explicit SharedCache(int capacity) : capacity_(capacity), entries_(capacity) {}

  // A value that weighs more than the whole cache lives only as long as its users.
  template <typename Make>
  Result Get(const std::string& key, const Make& make, int64_t weight = 1) {
    if (weight > capacity_) return make();
    std::shared_future<Result> result;
    std::vector<std::shared_future<Result>> evicted;
    {
      const std::lock_guard lock(mutex_);
      const std::shared_future<Result>* known = entries_.Find(key);
      if (known != nullptr && !HasFailed(*known)) {
        ++counts_.hits;
        result = *known;
      } else {
        ++counts_.misses;
        result = std::async(std::launch::deferred, make);
        evicted = entries_.Insert(key, result, weight);
      }
    }
    return result.get();
  }

  device::Device::CacheCounts counts() const {
    const std::lock_guard lock(mutex_);
    return counts_;
  }

 private:
  static bool HasFailed(const std::shared_future<Result>& result) {
    return result.wait_for(std::chrono::seconds(0)) == std::future_status::ready &&
           !result.get().ok();
  }

  const int capacity_;
  mutable std::mutex mutex_;
  device::LruCache<std::shared_future<Result>> entries_;
  device::Device::CacheCounts counts_;
};

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_SHARED_CACHE_H_
