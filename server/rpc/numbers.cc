#include "rpc/numbers.h"

#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "ops/validate.h"

namespace phasor::rpc {
namespace {

// Past this, the text that a double was read from may have meant another integer.
constexpr int64_t kLargestExactInteger = (int64_t{1} << 53) - 1;

// Calls `use` with a value of the type in which `dtype` stores its elements or their parts.
template <typename Use>
auto WithPartType(plan::DType dtype, Use use) {
  switch (plan::RealOf(dtype)) {
    case plan::DType::kBool:
    case plan::DType::kUint8:
      return use(uint8_t{});
    case plan::DType::kInt32:
      return use(int32_t{});
    case plan::DType::kInt64:
      return use(int64_t{});
    case plan::DType::kFloat32:
      return use(float{});
    default:
      return use(double{});
  }
}

template <typename Part>
bool Holds(double value) {
  using Range = std::numeric_limits<Part>;
  if constexpr (std::is_integral_v<Part>) {
    return value == std::trunc(value) && std::abs(value) <= kLargestExactInteger &&
           value >= static_cast<double>(Range::min()) && value <= static_cast<double>(Range::max());
  }
  return !std::isfinite(value) || std::abs(value) <= static_cast<double>(Range::max());
}

template <typename Part>
absl::StatusOr<wire::Bytes> Pack(const v1::Numbers& numbers, plan::DType dtype) {
  const int parts = plan::IsComplex(dtype) ? 2 : 1;
  std::vector<Part> packed(static_cast<size_t>(numbers.real_size()) * parts);
  for (int part = 0; part < parts; ++part) {
    const auto& values = part == 0 ? numbers.real() : numbers.imag();
    for (int i = 0; i < values.size(); ++i) {
      if (!Holds<Part>(values[i])) {
        return ops::Invalid(
            "numbers.%s[%d] is %.17g, which cannot be read as %s; use another "
            "dtype, or send the array as data",
            part == 0 ? "real" : "imag", i, values[i], std::string(plan::NameOf(dtype)));
      }
      packed[i * parts + part] = static_cast<Part>(values[i]);
    }
  }
  return wire::Bytes::Copy(packed.data(), packed.size() * sizeof(Part));
}

template <typename Part>
std::optional<v1::Numbers> Unpack(const wire::Bytes& bytes, plan::DType dtype) {
  std::vector<Part> packed(bytes.size() / sizeof(Part));
  bytes.CopyTo(packed.data());
  v1::Numbers numbers;
  for (size_t i = 0; i < packed.size(); ++i) {
    const auto value = static_cast<double>(packed[i]);
    if (!Holds<Part>(value)) return std::nullopt;
    (plan::IsComplex(dtype) && i % 2 == 1 ? numbers.mutable_imag() : numbers.mutable_real())
        ->Add(value);
  }
  return numbers;
}

}  // namespace

absl::StatusOr<wire::Bytes> FromNumbers(const v1::Numbers& numbers, const plan::ArraySpec& spec) {
  if (numbers.real_size() != spec.size()) {
    return ops::Invalid("numbers.real has %d values, but shape %s needs %d", numbers.real_size(),
                        plan::ToString(spec.shape), spec.size());
  }
  if (numbers.imag_size() > 0 && numbers.imag_size() != numbers.real_size()) {
    return ops::Invalid("numbers.imag has %d values; give none, or %d like numbers.real",
                        numbers.imag_size(), numbers.real_size());
  }
  if (numbers.imag_size() > 0 && !plan::IsComplex(spec.dtype)) {
    return ops::Invalid("numbers.imag is given, but dtype is %s; use a complex dtype",
                        std::string(plan::NameOf(spec.dtype)));
  }
  return WithPartType(spec.dtype,
                      [&](auto part) { return Pack<decltype(part)>(numbers, spec.dtype); });
}

std::optional<v1::Numbers> ToNumbers(const wire::Bytes& bytes, plan::DType dtype) {
  return WithPartType(dtype, [&](auto part) { return Unpack<decltype(part)>(bytes, dtype); });
}

}  // namespace phasor::rpc
