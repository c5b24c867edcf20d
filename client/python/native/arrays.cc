#include <array>
#include <complex>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "bindings.h"

namespace phasor::python {
namespace {

struct Spelling {
  DType dtype;
  nb::dlpack::dtype dlpack;
  const char* typestr;  // For NumPy's array interface.
};

template <typename T>
constexpr Spelling Spell(const char* typestr) {
  return {kDTypeOf<T>, nb::dtype<T>(), typestr};
}

// In the order of DType.
constexpr std::array kSpellings = {Spell<bool>("|b1"),
                                   Spell<uint8_t>("|u1"),
                                   Spell<int32_t>("<i4"),
                                   Spell<int64_t>("<i8"),
                                   Spell<float>("<f4"),
                                   Spell<double>("<f8"),
                                   Spell<std::complex<float>>("<c8"),
                                   Spell<std::complex<double>>("<c16")};

const char* TypestrOf(const Array& array) {
  return kSpellings[static_cast<int>(array.dtype()) - 1].typestr;
}

nb::tuple ShapeOf(const Array& array) { return nb::tuple(nb::cast(array.shape())); }

// Lets numpy.asarray refer to the elements, and keep the Array alive as its base.
nb::dict ArrayInterface(const Array& array) {
  if (array.resident()) throw nb::attribute_error("a resident array has no elements here");
  nb::dict interface;
  interface["version"] = 3;
  interface["shape"] = ShapeOf(array);
  interface["typestr"] = TypestrOf(array);
  // NumPy takes a null pointer, which an empty array may have, to mean something else.
  const void* data = array.data() != nullptr ? array.data() : &array;
  interface["data"] = nb::make_tuple(reinterpret_cast<uintptr_t>(data), /*read_only=*/false);
  return interface;
}

}  // namespace

DType DTypeNamed(std::string_view name) {
  std::string choices;
  for (const Spelling& spelling : kSpellings) {
    if (NameOf(spelling.dtype) == name) return spelling.dtype;
    absl::StrAppend(&choices, choices.empty() ? "" : ", ", std::string(NameOf(spelling.dtype)));
  }
  Raise(absl::InvalidArgumentError(
      absl::StrCat("dtype is ", std::string(name), "; use one of ", choices)));
}

Input ToInput(nb::handle array) {
  if (nb::isinstance<Array>(array)) return nb::cast<Array>(array);
  const auto view = nb::cast<nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>>(array, false);
  const Shape shape(view.shape_ptr(), view.shape_ptr() + view.ndim());
  for (const Spelling& spelling : kSpellings) {
    if (spelling.dlpack != view.dtype()) continue;
    return ArrayView(spelling.dtype, shape, view.data(), view.nbytes());
  }
  throw nb::type_error("the worker has no such dtype");
}

void BindArrays(nb::module_& module) {
  nb::class_<Array>(module, "Array")
      .def_prop_ro("shape", ShapeOf)
      .def_prop_ro("typestr", TypestrOf)
      .def_prop_ro("resident", &Array::resident)
      .def_prop_ro("__array_interface__", ArrayInterface);
}

}  // namespace phasor::python
