#ifndef PHASOR_CPU_BUFFER_H_
#define PHASOR_CPU_BUFFER_H_

#include <cstddef>
#include <cstdint>
#include <memory>

namespace phasor::cpu {

inline constexpr int64_t kCacheLine = 64;

// One thread's working memory, of a size that suits a cache: aligned to a line, and not cleared.
class Buffer {
 public:
  explicit Buffer(int64_t bytes)
      : storage_(std::make_unique_for_overwrite<std::byte[]>(bytes + kCacheLine)) {}

  template <typename T = std::byte>
  T* data() const {
    const uintptr_t gap = -reinterpret_cast<uintptr_t>(storage_.get()) % kCacheLine;
    return reinterpret_cast<T*>(storage_.get() + gap);
  }

 private:
  std::unique_ptr<std::byte[]> storage_;
};

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_BUFFER_H_
