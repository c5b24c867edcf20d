#include "plan/array_spec.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace phasor::plan {

int64_t SizeOf(DType dtype) {
  constexpr std::array kSizes = {1, 1, 4, 8, 4, 8, 8, 16};
  return kSizes[static_cast<int>(dtype)];
}

std::string_view NameOf(DType dtype) {
  constexpr std::array kNames = {"bool",    "uint8",   "int32",     "int64",
                                 "float32", "float64", "complex64", "complex128"};
  return kNames[static_cast<int>(dtype)];
}

int64_t ElementCount(const Shape& shape) {
  int64_t count = 1;
  for (const int64_t extent : shape) {
    if (__builtin_mul_overflow(count, extent, &count) || count > kMaxElements) {
      count = kMaxElements + 1;  // Carries on, since a later extent may be zero.
    }
  }
  return count;
}

std::optional<Shape> BroadcastShapes(const Shape& a, const Shape& b) {
  Shape result = a.size() >= b.size() ? a : b;
  const Shape& shorter = a.size() >= b.size() ? b : a;
  auto extent = result.end() - shorter.size();
  for (const int64_t other : shorter) {
    if (*extent == 1) *extent = other;
    if (other != 1 && other != *extent) return std::nullopt;
    ++extent;
  }
  return result;
}

std::string ToString(const Shape& shape) {
  return absl::StrCat("(", absl::StrJoin(shape, ", "), shape.size() == 1 ? ",)" : ")");
}

}  // namespace phasor::plan
