#ifndef PHASOR_CPU_SIMD_H_
#define PHASOR_CPU_SIMD_H_

// One binary runs on any processor, so a hot loop is compiled once for each vector width. It is a
// struct with `template <int kVectorBytes> static void Run(...)`, into which all calls are inlined.
namespace phasor::cpu {

// In bytes. Any processor can run the narrowest.
enum class VectorWidth { k16, k32, k64 };

inline VectorWidth WidestVectors() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    return VectorWidth::k64;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return VectorWidth::k32;
#endif
  return VectorWidth::k16;
}

template <typename T, int kBytes>
struct VectorOf {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attributes of a dependent alias.
  typedef T Type __attribute__((vector_size(kBytes)));
};

template <typename Loop, typename Function = decltype(&Loop::template Run<16>)>
class Versions;

template <typename Loop, typename... Args>
class Versions<Loop, void (*)(Args...)> {
 public:
  // Requires a width no greater than WidestVectors().
  static auto For([[maybe_unused]] VectorWidth width = WidestVectors()) {
#ifdef __x86_64__
    if (width == VectorWidth::k64) return &Run64;
    if (width == VectorWidth::k32) return &Run32;
#endif
    return &Run16;
  }

 private:
  [[gnu::flatten]] static void Run16(Args... args) { Loop::template Run<16>(args...); }
#ifdef __x86_64__
  [[gnu::flatten, gnu::target("avx2,fma")]] static void Run32(Args... args) {
    Loop::template Run<32>(args...);
  }
  [[gnu::flatten, gnu::target("avx512vl,avx512dq,avx512bw,fma")]] static void Run64(Args... args) {
    Loop::template Run<64>(args...);
  }
#endif
};

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_SIMD_H_
