#include "runtime/limits.h"

#include <algorithm>

namespace phasor::runtime {

Limits Limits::WithDefaults(int64_t free_bytes) const {
  Limits limits = *this;
  const auto fill = [](int64_t& size, int64_t fallback) { size = size > 0 ? size : fallback; };
  fill(limits.memory_bytes, free_bytes / 5 * 4);
  fill(limits.resident_bytes, limits.memory_bytes / 4 * 3);
  fill(limits.quota_bytes, limits.memory_bytes / (several_credentials ? 2 : 1));
  fill(limits.queued_bytes, std::min(512 * kMiB, free_bytes / 8));
  limits.quota_bytes = std::min(limits.quota_bytes, limits.memory_bytes);
  return limits;
}

}  // namespace phasor::runtime
