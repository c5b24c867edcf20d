#ifndef PHASOR_PLAN_ARRAY_SPEC_H_
#define PHASOR_PLAN_ARRAY_SPEC_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/inlined_vector.h"

namespace phasor::plan {

enum class DType : uint8_t {
  kBool,
  kUint8,
  kInt32,
  kInt64,
  kFloat32,
  kFloat64,
  kComplex64,
  kComplex128,
};

constexpr bool IsComplex(DType dtype) { return dtype >= DType::kComplex64; }
constexpr bool IsInexact(DType dtype) { return dtype >= DType::kFloat32; }
constexpr bool IsSingle(DType dtype) {
  return dtype == DType::kFloat32 || dtype == DType::kComplex64;
}

// The type of a complex type's parts; any other type as it is.
constexpr DType RealOf(DType dtype) {
  if (!IsComplex(dtype)) return dtype;
  return IsSingle(dtype) ? DType::kFloat32 : DType::kFloat64;
}

// Complex64 for the single-precision types, complex128 for the rest.
constexpr DType ComplexOf(DType dtype) {
  return IsSingle(dtype) ? DType::kComplex64 : DType::kComplex128;
}

int64_t SizeOf(DType dtype);

// NumPy's name, such as "complex64".
std::string_view NameOf(DType dtype);

using Shape = absl::InlinedVector<int64_t, 4>;
using Axes = absl::InlinedVector<int, 4>;

// Small enough that sizes in bytes, and sums of thousands of them, fit in an int64_t.
inline constexpr int64_t kMaxElements = int64_t{1} << 44;

// The product of non-negative extents, or kMaxElements + 1 if it is any greater.
int64_t ElementCount(const Shape& shape);

// NumPy's broadcast of two shapes, or nothing if they do not fit together.
std::optional<Shape> BroadcastShapes(const Shape& a, const Shape& b);

// As Python prints it: "(3, 4)", "(5,)" or "()".
std::string ToString(const Shape& shape);

constexpr int64_t CeilDivide(int64_t a, int64_t b) { return (a + b - 1) / b; }
constexpr int64_t RoundUp(int64_t a, int64_t multiple) {
  return CeilDivide(a, multiple) * multiple;
}

// Describes a dense array in C order.
struct ArraySpec {
  DType dtype = DType::kFloat64;
  Shape shape;

  int64_t size() const { return ElementCount(shape); }
  int64_t bytes() const { return size() * SizeOf(dtype); }
  bool operator==(const ArraySpec&) const = default;
};

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_ARRAY_SPEC_H_
