#ifndef PHASOR_DTYPE_H_
#define PHASOR_DTYPE_H_

#include <complex>
#include <cstdint>
#include <ranges>
#include <string_view>
#include <vector>

namespace phasor {

// The type of an array's elements.
enum class DType : uint8_t {
  kBool = 1,
  kUint8,
  kInt32,
  kInt64,
  kFloat32,
  kFloat64,
  kComplex64,
  kComplex128,
};

// Extents in C order. Empty for a scalar.
using Shape = std::vector<int64_t>;

// Bytes in one element.
int64_t SizeOf(DType dtype);

// NumPy's name, such as "complex64".
std::string_view NameOf(DType dtype);

// The dtype of a C++ type. Specialise it for a type of your own that has the same layout.
template <typename T>
inline constexpr DType kDTypeOf{};
template <>
inline constexpr DType kDTypeOf<bool> = DType::kBool;
template <>
inline constexpr DType kDTypeOf<uint8_t> = DType::kUint8;
template <>
inline constexpr DType kDTypeOf<int32_t> = DType::kInt32;
template <>
inline constexpr DType kDTypeOf<int64_t> = DType::kInt64;
template <>
inline constexpr DType kDTypeOf<float> = DType::kFloat32;
template <>
inline constexpr DType kDTypeOf<double> = DType::kFloat64;
template <>
inline constexpr DType kDTypeOf<std::complex<float>> = DType::kComplex64;
template <>
inline constexpr DType kDTypeOf<std::complex<double>> = DType::kComplex128;

template <typename T>
concept Element = (kDTypeOf<T> != DType{});

// Elements side by side in memory: a vector, a span or an array.
template <typename R>
concept ElementRange = std::ranges::contiguous_range<R> && std::ranges::sized_range<R> &&
    Element<std::ranges::range_value_t<R>>;

}  // namespace phasor

#endif  // PHASOR_DTYPE_H_
