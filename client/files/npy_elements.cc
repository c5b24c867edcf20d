#include "client/files/npy_elements.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "base/status_macros.h"

namespace phasor::files {
namespace {

// IEEE binary16.
struct Half {
  uint16_t bits;

  explicit operator float() const {
    const uint32_t sign = (bits & 0x8000U) << 16;
    const uint32_t rest = (bits & 0x7fffU) << 13;
    if ((bits & 0x7c00U) == 0x7c00U) return std::bit_cast<float>(sign | rest | 0x7f800000U);
    // The product corrects the exponent's bias, and normalises a subnormal.
    return std::bit_cast<float>(sign | rest) * 0x1p112F;
  }
};

template <typename Word>
void SwapEach(Bytes& bytes, Word swap(Word)) {
  for (Word& word :
       absl::MakeSpan(reinterpret_cast<Word*>(bytes.data()), bytes.size() / sizeof(Word))) {
    word = swap(word);
  }
}

void SwapBytes(const NpyType& type, Bytes& bytes) {
  const int size = type.kind == 'c' ? type.size / 2 : type.size;
  if (size == 2) SwapEach<uint16_t>(bytes, [](uint16_t word) { return __builtin_bswap16(word); });
  if (size == 4) SwapEach<uint32_t>(bytes, [](uint32_t word) { return __builtin_bswap32(word); });
  if (size == 8) SwapEach<uint64_t>(bytes, [](uint64_t word) { return __builtin_bswap64(word); });
}

// Works from the end, so that it needs no second buffer.
template <typename Narrow, typename Wide>
absl::Status WidenEach(Bytes& bytes) {
  const size_t count = bytes.size() / sizeof(Narrow);
  PHASOR_RETURN_IF_ERROR(bytes.Resize(count * sizeof(Wide)));
  std::byte* const data = bytes.data();
  for (size_t i = count; i-- > 0;) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 is a number here.
    const auto wide = static_cast<Wide>(LoadElement<Narrow>(data, i));
    std::memcpy(data + i * sizeof(Wide), &wide, sizeof(Wide));
  }
  return absl::OkStatus();
}

absl::Status CheckFitsInt64(const Bytes& bytes) {
  for (size_t i = 0; i < bytes.size() / sizeof(uint64_t); ++i) {
    if (const auto value = LoadElement<uint64_t>(bytes.data(), i); !std::in_range<int64_t>(value)) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "the uint64 value %d does not fit in int64; convert the array to float64", value));
    }
  }
  return absl::OkStatus();
}

absl::Status Widen(const NpyType& type, Bytes& bytes) {
  const auto is = [&](char kind, int size) { return type.kind == kind && type.size == size; };
  if (is('i', 1)) return WidenEach<int8_t, int32_t>(bytes);
  if (is('i', 2)) return WidenEach<int16_t, int32_t>(bytes);
  if (is('u', 2)) return WidenEach<uint16_t, int32_t>(bytes);
  if (is('u', 4)) return WidenEach<uint32_t, int64_t>(bytes);
  if (is('u', 8)) return CheckFitsInt64(bytes);
  if (is('f', 2)) return WidenEach<Half, float>(bytes);
  return absl::OkStatus();
}

// One axis of a box of elements, with its stride in each order.
struct BoxAxis {
  int64_t extent;
  int64_t fortran_stride;
  int64_t c_stride;
};

template <typename T>
void CopyBox(absl::Span<const BoxAxis> box, const T* from, T* to) {
  const BoxAxis axis = box.front();
  for (int64_t i = 0; i < axis.extent; ++i, from += axis.fortran_stride, to += axis.c_stride) {
    if (box.size() == 1) {
      *to = *from;
    } else {
      CopyBox(box.subspan(1), from, to);
    }
  }
}

// Halves the longest axis until both sides of the copy fit in the cache.
template <typename T>
void CopyInTiles(absl::Span<BoxAxis> box, int64_t count, const T* from, T* to) {
  constexpr int64_t kTileElements = 1024;
  if (count <= kTileElements) return CopyBox<T>(box, from, to);
  BoxAxis& axis = *std::ranges::max_element(box, {}, &BoxAxis::extent);
  const int64_t whole = axis.extent;
  const int64_t half = whole / 2;
  axis.extent = half;
  CopyInTiles(box, count / whole * axis.extent, from, to);
  axis.extent = whole - half;
  CopyInTiles(box, count / whole * axis.extent, from + half * axis.fortran_stride,
              to + half * axis.c_stride);
  axis.extent = whole;
}

absl::StatusOr<Bytes> ToCOrder(const NpyHeader& header, Bytes fortran) {
  const int64_t count = static_cast<int64_t>(fortran.size()) / ElementSize(header.type.dtype);
  if (count == 0) return fortran;
  std::vector<BoxAxis> box;
  int64_t before = 1;
  for (const int64_t extent : header.shape) {
    if (extent > 1) box.push_back({extent, before, count / before / extent});
    before *= extent;
  }
  if (box.size() < 2) return fortran;
  Bytes result;
  PHASOR_RETURN_IF_ERROR(result.Resize(fortran.size()));
  VisitDType(header.type.dtype, [&]<typename T>(T /*zero*/) {
    CopyInTiles(absl::MakeSpan(box), count, reinterpret_cast<const T*>(fortran.data()),
                reinterpret_cast<T*>(result.data()));
  });
  return result;
}

}  // namespace

absl::StatusOr<Bytes> DecodeNpyElements(const NpyHeader& header, Bytes stored) {
  if (header.big_endian) SwapBytes(header.type, stored);
  PHASOR_RETURN_IF_ERROR(Widen(header.type, stored));
  if (header.fortran_order) return ToCOrder(header, std::move(stored));
  return stored;
}

}  // namespace phasor::files
