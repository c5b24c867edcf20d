#include "cpu/moves.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#include "cpu/simd.h"
#include "phasor/butterfly.h"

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

// The strides of mirrors, pairs and 2x2 matrices are spelt out, so that they become shuffles.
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
      } else if (places.stride == -1) {
        for (int64_t i = 0; i < count; ++i) out[i] = in[-i];
      } else if (places.stride == 2) {
        for (int64_t i = 0; i < count; ++i) out[i] = in[2 * i];
      } else if (places.stride == 4) {
        for (int64_t i = 0; i < count; ++i) out[i] = in[4 * i];
      } else {
#pragma GCC unroll 4
        for (int64_t i = 0; i < count; ++i) out[i] = in[i * places.stride];
      }
    });
  }
};

// Transposes squares of as many elements as fit in a vector, in registers.
template <typename Word>
struct TransposeLoop {
  // Vectors have no lanes wider than eight bytes.
  using Lane = std::conditional_t<sizeof(Word) == 16, uint64_t, Word>;
  static constexpr size_t kLanes = sizeof(Word) == 16 ? 2 : 1;

  // Alternates the elements of `a` and `b`, from their element kFirst on.
  template <size_t kFirst, typename V, size_t... k>
  static void Interleave(const V& a, const V& b, V& result, std::index_sequence<k...>) {
    result = __builtin_shufflevector(
        a, b, ((kFirst + k / kLanes / 2) * kLanes + k % kLanes + k / kLanes % 2 * sizeof...(k))...);
  }

  template <int kSide>
  static void Square(const Word* in, int64_t in_stride, Word* out, int64_t out_stride) {
    using V = typename VectorOf<Lane, kSide * sizeof(Word)>::Type;
    constexpr int kRounds = std::countr_zero(unsigned{kSide});
    V rows[kRounds + 1][kSide];
    butterfly::Unroll<0, kSide>(
        [&](auto i) { std::memcpy(&rows[0][i.value], in + i.value * in_stride, sizeof(V)); });
    butterfly::Unroll<0, kRounds * kSide>([&](auto step) {
      constexpr int kRound = decltype(step)::value / kSide;
      constexpr int kRow = decltype(step)::value % kSide;
      Interleave<kRow % 2 * kSide / 2, V>(rows[kRound][kRow / 2], rows[kRound][(kRow + kSide) / 2],
                                          rows[kRound + 1][kRow],
                                          std::make_index_sequence<kSide * kLanes>());
    });
    butterfly::Unroll<0, kSide>([&](auto i) {
      std::memcpy(out + i.value * out_stride, &rows[kRounds][i.value], sizeof(V));
    });
  }

  // The last squares overlap their neighbours, so no edge is left over.
  template <int kSide>
  static void Squares(const Word* in, int64_t in_stride, int64_t rows, int64_t columns, Word* out,
                      int64_t out_stride) {
    if constexpr (kSide > 1) {
      if (std::min(rows, columns) < kSide)
        return Squares<kSide / 2>(in, in_stride, rows, columns, out, out_stride);
    }
    const auto square = [&](int64_t row, int64_t column) {
      const int64_t i = std::min(row, rows - kSide);
      const int64_t j = std::min(column, columns - kSide);
      Square<kSide>(in + i * in_stride + j, in_stride, out + j * out_stride + i, out_stride);
    };
    // Finishes the short rows of either side while their cache lines are at hand.
    const bool tall = rows >= columns;
    for (int64_t along = 0; along < std::max(rows, columns); along += kSide) {
      for (int64_t across = 0; across < std::min(rows, columns); across += kSide) {
        square(tall ? along : across, tall ? across : along);
      }
    }
  }

  template <int kVectorBytes>
  static void Run(const Word* in, int64_t in_stride, int64_t rows, int64_t columns, Word* out,
                  int64_t out_stride) {
    constexpr int kSide = std::min<int>(kVectorBytes / sizeof(Word), 8);
    Squares<kSide>(in, in_stride, rows, columns, out, out_stride);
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
  if (columns == 1) return Gather(size, from, {from_stride}, rows, to);
  if (rows == 1) return Scatter(size, from, {to_stride}, columns, to);
  WithWords(size, from, to, [=]<typename Word>(const Word* in, Word* out) {
    Versions<TransposeLoop<Word>>::For()(in, from_stride, rows, columns, out, to_stride);
  });
}

}  // namespace phasor::cpu
