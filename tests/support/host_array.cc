#include "support/host_array.h"

#include <cstring>
#include <random>
#include <type_traits>
#include <utility>

namespace phasor::test {
namespace {

// Calls `visitor` with a zero of the C++ type that stores `dtype`.
template <typename Visitor>
auto VisitStorage(plan::DType dtype, Visitor visitor) {
  switch (dtype) {
    case plan::DType::kInt32:
      return visitor(int32_t{});
    case plan::DType::kInt64:
      return visitor(int64_t{});
    case plan::DType::kFloat32:
      return visitor(float{});
    case plan::DType::kFloat64:
      return visitor(double{});
    case plan::DType::kComplex64:
      return visitor(std::complex<float>{});
    case plan::DType::kComplex128:
      return visitor(std::complex<double>{});
    default:
      return visitor(uint8_t{});
  }
}

}  // namespace

Wide HostArray::operator[](int64_t index) const {
  return VisitStorage(spec.dtype, [&](auto element) {
    std::memcpy(&element, bytes.data() + index * sizeof element, sizeof element);
    return Wide(element);
  });
}

void HostArray::Set(int64_t index, Wide value) {
  VisitStorage(spec.dtype, [&]<typename T>(T element) {
    if constexpr (std::is_arithmetic_v<T>) {
      element = static_cast<T>(value.real());
    } else {
      element = static_cast<T>(value);
    }
    std::memcpy(bytes.data() + index * sizeof element, &element, sizeof element);
  });
}

WideVector HostArray::values() const {
  WideVector values(spec.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = (*this)[static_cast<int64_t>(i)];
  return values;
}

HostArray MakeArray(plan::DType dtype, plan::Shape shape, const WideVector& values) {
  return GenerateArray(dtype, std::move(shape), [&](int64_t i) { return values.at(i); });
}

HostArray GenerateArray(plan::DType dtype, plan::Shape shape,
                        const std::function<Wide(int64_t)>& element) {
  HostArray array = {.spec = {dtype, std::move(shape)}};
  array.bytes.resize(array.spec.bytes());
  for (int64_t i = 0, size = array.spec.size(); i < size; ++i) array.Set(i, element(i));
  return array;
}

HostArray RandomArray(plan::DType dtype, plan::Shape shape, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<double> part(-1, 1);
  return GenerateArray(dtype, std::move(shape), [&](int64_t) {
    if (plan::IsInexact(dtype)) return Wide{part(random), part(random)};
    return Wide(random() % (dtype == plan::DType::kBool ? 2 : 10));
  });
}

}  // namespace phasor::test
