#ifndef PHASOR_CPU_ELEMENT_TYPES_H_
#define PHASOR_CPU_ELEMENT_TYPES_H_

#include <cstdint>
#include <tuple>
#include <type_traits>

#include "phasor/complex.h"
#include "plan/array_spec.h"

namespace phasor::cpu {

// The C++ type of a dtype's elements.
template <plan::DType kDType>
using ElementOf = std::tuple_element_t<
    static_cast<int>(kDType),
    std::tuple<bool, uint8_t, int32_t, int64_t, float, double, Complex<float>, Complex<double>>>;

// Returns visitor(std::integral_constant<plan::DType, dtype>()).
template <plan::DType kFirst = plan::DType::kBool, typename Visitor>
auto VisitDType(plan::DType dtype, const Visitor& visitor) {
  if constexpr (kFirst != plan::DType::kComplex128) {
    constexpr auto kNext = static_cast<plan::DType>(static_cast<int>(kFirst) + 1);
    if (dtype != kFirst) return VisitDType<kNext>(dtype, visitor);
  }
  return visitor(std::integral_constant<plan::DType, kFirst>());
}

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_ELEMENT_TYPES_H_
