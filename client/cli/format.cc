#include "client/cli/format.h"

#include <charconv>
#include <cmath>

#include "absl/strings/str_cat.h"

namespace phasor::cli {
namespace {

template <typename T>
std::string FormatDigits(T value) {
  if (std::isnan(value)) return "nan";
  char digits[32];
  return {digits, std::to_chars(digits, std::end(digits), value).ptr};
}

template <typename T>
std::string FormatNumber(T value) {
  // "-0" would read back as an integer, which has no such sign.
  return value == 0 && std::signbit(value) ? "-0.0" : FormatDigits(value);
}

template <typename T>
std::string FormatNumber(std::complex<T> value) {
  const std::string imag = FormatDigits(value.imag());
  return absl::StrCat(FormatDigits(value.real()), imag.starts_with('-') ? "" : "+", imag, "j");
}

std::string FormatElement(const files::ArrayView& array, int64_t index) {
  if (array.dtype == v1::BOOL) return array.bytes[index] == std::byte{0} ? "false" : "true";
  return files::VisitDType(array.dtype, [&]<typename T>(T) {
    return FormatNumber(files::LoadElement<T>(array.bytes.data(), index));
  });
}

// `index` counts the blocks of the axes before `axis`, in C order.
std::string FormatBlock(const files::ArrayView& array, size_t axis, int64_t index) {
  if (axis == array.shape.size()) return FormatElement(array, index);
  const size_t inner_axes = array.shape.size() - axis - 1;
  const std::string separator =
      inner_axes == 0 ? ", " : "," + std::string(inner_axes, '\n') + std::string(axis + 1, ' ');
  std::string text = "[";
  for (int64_t i = 0; i < array.shape[axis]; ++i) {
    if (i > 0) text += separator;
    text += FormatBlock(array, axis + 1, index * array.shape[axis] + i);
  }
  return text + "]";
}

}  // namespace

std::string FormatValues(const files::ArrayView& array) {
  return array.bytes.empty() ? "[]" : FormatBlock(array, 0, 0);
}

}  // namespace phasor::cli
