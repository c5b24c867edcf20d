#ifndef PHASOR_OPS_DTYPE_H_
#define PHASOR_OPS_DTYPE_H_

#include <optional>

#include "phasor/v1/array.pb.h"
#include "plan/array_spec.h"

namespace phasor::ops {

// The protocol lists the same dtypes in the same order, after its unspecified one.
static_assert(static_cast<int>(plan::DType::kComplex128) + 1 == v1::COMPLEX128);

inline v1::DType ToProto(plan::DType dtype) {
  return static_cast<v1::DType>(static_cast<int>(dtype) + 1);
}

// Nothing if `dtype` is unspecified or unknown.
inline std::optional<plan::DType> FromProto(v1::DType dtype) {
  if (dtype < v1::BOOL || dtype > v1::COMPLEX128) return std::nullopt;
  return static_cast<plan::DType>(dtype - 1);
}

}  // namespace phasor::ops

#endif  // PHASOR_OPS_DTYPE_H_
