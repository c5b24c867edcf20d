#ifndef PHASOR_TESTS_SUPPORT_HOST_ARRAY_H_
#define PHASOR_TESTS_SUPPORT_HOST_ARRAY_H_

#include <complex>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "plan/array_spec.h"

namespace phasor::test {

// Holds an element of any dtype exactly.
using Wide = std::complex<long double>;
using WideVector = std::vector<Wide>;

// An array in ordinary memory, laid out as the protocol lays it out.
struct HostArray {
  plan::ArraySpec spec;
  std::string bytes;

  // Elements by their place in C order. Setting one rounds it to the dtype.
  Wide operator[](int64_t index) const;
  void Set(int64_t index, Wide value);

  WideVector values() const;
  bool operator==(const HostArray&) const = default;
};

// Requires as many values as the shape has elements.
HostArray MakeArray(plan::DType dtype, plan::Shape shape, const WideVector& values);

// Element i in C order is element(i).
HostArray GenerateArray(plan::DType dtype, plan::Shape shape,
                        const std::function<Wide(int64_t)>& element);

// Parts uniform in (-1, 1) for floats and complex numbers; 0 or 1 for bool; else 0 to 9.
HostArray RandomArray(plan::DType dtype, plan::Shape shape, uint64_t seed = 1);

}  // namespace phasor::test

#endif  // PHASOR_TESTS_SUPPORT_HOST_ARRAY_H_
