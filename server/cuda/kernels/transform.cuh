#ifndef PHASOR_CUDA_KERNELS_TRANSFORM_CUH_
#define PHASOR_CUDA_KERNELS_TRANSFORM_CUH_

#include "cuda/kernels/arguments.h"
#include "phasor/butterfly.h"
#include "phasor/elementwise.h"

// A block transforms a tile of whole lines, in stages. In each, a thread takes the elements that
// differ in one digit of their index into registers, and puts them back in the same cells of
// shared memory, so one barrier a stage is enough.
namespace phasor::kernel {

// Also brings the rest of the element's cache line to the second-level cache, if it is a wide one.
template <typename T>
__device__ __forceinline__ T LoadWithLine(const T& element) {
  Int64 words[2];
  if constexpr (sizeof(T) == 8) {
    asm("ld.global.nc.L2::128B.b64 %0, [%1];" : "=l"(words[0]) : "l"(&element));
    return internal::BitCast<T>(words[0]);
  } else if constexpr (sizeof(T) == 16) {
    asm("ld.global.nc.L2::128B.v2.b64 {%0, %1}, [%2];"
        : "=l"(words[0]), "=l"(words[1])
        : "l"(&element));
    return internal::BitCast<T>(words);
  } else {
    return element;
  }
}

// Where a butterfly's element j is, in memory or along its line: first + j * step.
struct Span {
  int first;
  int step;

  __device__ int operator[](int j) const { return first + j * step; }
};

// The elements that one thread holds. `T` is the type of their parts, or an integer type for
// elements that have no imaginary part.
template <typename T, typename Index, int kRadix>
struct Butterfly {
  static constexpr bool kComplex = op::kIsFloat<T>;

  __device__ __forceinline__ auto Get(int j) const {
    if constexpr (kComplex) {
      return Complex<T>(re[j], im[j]);
    } else {
      return re[j];
    }
  }

  // Sets each element j to element(j).
  template <typename Element>
  __device__ __forceinline__ void Fill(const Element& element) {
#pragma unroll
    for (int j = 0; j < kRadix; ++j) {
      const auto value = element(j);
      if constexpr (kComplex) {
        re[j] = value.real(), im[j] = value.imag();
      } else {
        re[j] = value;
      }
    }
  }

  // Calls use(j, element j).
  template <typename Use>
  __device__ __forceinline__ void Drain(const Use& use) const {
#pragma unroll
    for (int j = 0; j < kRadix; ++j) use(j, Get(j));
  }

  template <bool kInverse, int... kDigits>
  __device__ __forceinline__ void Transform() {
    if constexpr (kComplex) {
      butterfly::Kronecker<T, kDigits...>(kInverse ? im : re, kInverse ? re : im);
    } else {
      butterfly::Walsh<kRadix>(re);
    }
  }

  // Multiplies element j by twiddle j, or by its conjugate. Twiddle j is the j-th power of the
  // first, so most are made from two entries of `table`, which is quicker than loading them all.
  template <bool kInverse>
  __device__ __forceinline__ void Twiddle(const void* table, Span entries) {
    constexpr int kFine = 4;
    const auto entry = [&](int j) { return static_cast<const Complex<T>*>(table)[entries[j - 1]]; };
    Fill([&](int j) {
      if (j == 0) return Get(0);
      const int fine = j % kFine;
      const Complex<T> twiddle =
          fine == 0 || fine == j ? entry(j) : PlainProduct(entry(j - fine), entry(fine));
      return PlainProduct(Get(j), kInverse ? conj(twiddle) : twiddle);
    });
  }

  bool live;   // Whether it may store.
  Index line;  // Among the task's.
  int lane;    // The line's place in the tile.
  int number;  // The butterfly's place in its line.
  T re[kRadix];
  T im[kRadix];
};

// kLines lines, of which the next tile has the last kOverlap too.
template <typename T, typename Index, int kThreads, int kLines, int kOverlap>
struct Tile {
  static_assert(kLines >= 2 * kOverlap, "a line is in at most two tiles");

  // Of the tiles that compute a result, the one to store it is that whose own lines include the
  // start of its sector of kSector bytes, as far as the overlap reaches.
  template <int kSector, typename Held, typename Element>
  static __device__ __forceinline__ bool Owns(const Held& b, const Element& result) {
    if constexpr (kOverlap == 0) {
      return true;
    } else {
      const int in_sector = unsigned(reinterpret_cast<Int64>(&result)) % kSector / sizeof(Element);
      const int back = min(in_sector, kOverlap);
      return unsigned(b.lane - back) < kLines - kOverlap || b.line < back;
    }
  }

  // Calls load and then finish for the first kPerLine butterflies of each line. A thread loads
  // kGroup butterflies before it finishes any, to have enough reads in flight. Neighbouring threads
  // take neighbouring lines if kAcross, and otherwise move along one.
  template <int kRadix, unsigned kPerLine, int kGroup, bool kAcross, typename Load, typename Finish>
  static __device__ __forceinline__ void Stage(const Arguments& arguments, const Load& load,
                                               const Finish& finish) {
    constexpr unsigned kItems = kLines * kPerLine;
    const Index first_line =
        Index(arguments.backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x) * (kLines - kOverlap);
    const Index end_line = arguments.count;
    __builtin_assume(threadIdx.x < kThreads);
#pragma unroll 1
    for (unsigned first = 0; first < kItems; first += kGroup * kThreads) {
      Butterfly<T, Index, kRadix> group[kGroup];
      const auto item = [&](int i) { return first + i * kThreads + threadIdx.x; };
      const auto exists = [&](int i) {
        return kItems % (kGroup * kThreads) == 0 || item(i) < kItems;
      };
      if (!exists(0)) break;
#pragma unroll
      for (int i = 0; i < kGroup; ++i) {
        auto& b = group[i];
        b.lane = kAcross ? item(i) % kLines : item(i) / kPerLine;
        b.number = kAcross ? item(i) / kLines : item(i) % kPerLine;
        // Lanes past the end repeat the last line: a branch would keep loads from starting early.
        b.live = first_line + b.lane < end_line;
        b.line = b.live ? first_line + b.lane : end_line - 1;
        if (exists(i)) load(b);
      }
#pragma unroll
      for (int i = 0; i < kGroup; ++i) {
        if (exists(i)) finish(group[i]);
      }
    }
  }
};

}  // namespace phasor::kernel

#endif  // PHASOR_CUDA_KERNELS_TRANSFORM_CUH_
