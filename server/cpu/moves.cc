#include "cpu/moves.h"

#include <algorithm>
#include <cstring>

#include "cpu/simd.h"

namespace phasor::cpu {
namespace {

// Calls body(from, to) with pointers to a type of `size` bytes.
template <typename Body>
void WithWords(int64_t size, const std::byte* from, std::byte* to, const Body& body) {
  const auto as = [&]<typename Word>(Word) {
    body(reinterpret_cast<const Word*>(from), reinterpret_cast<Word*>(to));
  };
  if (size == 8) return as(uint64_t{});
  if (size == 4) return as(uint32_t{});
  if (size == 1) return as(uint8_t{});
  as(__uint128_t{});
}

struct GatherLoop {
  template <int kVectorBytes>
  static void Run(int64_t size, const std::byte* from, const Places& where, int64_t count,
                  std::byte* to) {
    WithWords(size, from, to, [count, places = where]<typename Word>(const Word* in, Word* out) {
      if (places.guards != nullptr) {
        for (int64_t i = 0; i < count; ++i) {
          const int64_t index = places.offsets ? places.offsets[i] : i * places.stride;
          out[i] = places.guards[i] ? in[index] : Word{};
        }
      } else if (places.offsets != nullptr) {
#pragma GCC unroll 4
        for (int64_t i = 0; i < count; ++i) out[i] = in[places.offsets[i]];
      } else if (places.stride == 1) {
        std::memcpy(out, in, count * sizeof(Word));
      } else if (places.stride == 0) {
        const Word word = *in;
        for (int64_t i = 0; i < count; ++i) out[i] = word;
      } else {
#pragma GCC unroll 4
        for (int64_t i = 0; i < count; ++i) out[i] = in[i * places.stride];
      }
    });
  }
};

}  // namespace

void Gather(int64_t size, const std::byte* from, const Places& places, int64_t count,
            std::byte* to) {
  Versions<GatherLoop>::For()(size, from, places, count, to);
}

void Scatter(int64_t size, const std::byte* from, const Places& places, int64_t count,
             std::byte* to) {
  WithWords(size, from, to, [count, places]<typename Word>(const Word* in, Word* out) {
    if (places.guards != nullptr) {
      for (int64_t i = 0; i < count; ++i) {
        if (places.guards[i]) out[places.offsets ? places.offsets[i] : i * places.stride] = in[i];
      }
    } else if (places.offsets != nullptr) {
#pragma GCC unroll 4
      for (int64_t i = 0; i < count; ++i) out[places.offsets[i]] = in[i];
    } else if (places.stride == 1) {
      std::memmove(out, in, count * sizeof(Word));
    } else {
#pragma GCC unroll 4
      for (int64_t i = 0; i < count; ++i) out[i * places.stride] = in[i];
    }
  });
}

void Transpose(int64_t size, const std::byte* from, int64_t from_stride, int64_t rows,
               int64_t columns, std::byte* to, int64_t to_stride) {
  constexpr int64_t kSide = 8;
  WithWords(size, from, to, [=]<typename Word>(const Word* in, Word* out) {
    for (int64_t row = 0; row < rows; row += kSide) {
      for (int64_t j = 0; j < columns; ++j) {
        for (int64_t i = row; i < std::min(row + kSide, rows); ++i) {
          out[j * to_stride + i] = in[i * from_stride + j];
        }
      }
    }
  });
}

}  // namespace phasor::cpu
