#ifndef PHASOR_CLIENT_PYTHON_NATIVE_BINDINGS_H_
#define PHASOR_CLIENT_PYTHON_NATIVE_BINDINGS_H_

#include <cxxabi.h>
#include <nanobind/nanobind.h>
// Every file must see the same conversions.
#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "phasor/client.h"

// The module phasor._core: the SDK as it is, for the Python package to dress. phasor/_core.pyi
// describes it. Everything here needs the GIL, and reports errors by throwing, as nanobind asks.
namespace phasor::python {

namespace nb = nanobind;

// Wraps whatever takes the GIL or runs Python code, which may yield it. An exiting interpreter ends
// a daemon thread that asks for the GIL with pthread_exit, and neither a destructor nor nanobind
// survives that unwinding. Such a thread stops here for good instead.
template <typename Body>
auto ParkAtExit(const Body& body) {
  try {
    return body();
  } catch (const abi::__forced_unwind&) {
    while (true) pause();
  }
}

// Returns module.function(objects...). At exit it parks before any reference is dropped, which
// would need the GIL.
template <typename... Objects>
nb::object CallPython(const char* module, const char* function, const Objects&... objects) {
  const auto checked = [](const auto& call) {
    PyObject* result = ParkAtExit(call);
    if (result == nullptr) throw nb::python_error();
    return nb::steal(result);
  };
  const nb::object callee = checked([&] { return PyImport_ImportModule(module); }).attr(function);
  return checked(
      [&] { return PyObject_CallFunctionObjArgs(callee.ptr(), objects.ptr()..., nullptr); });
}

// Throws the exception from phasor._errors that fits `status`.
[[noreturn]] void Raise(const absl::Status& status);

template <typename T>
T ValueOrRaise(absl::StatusOr<T> result) {
  if (!result.ok()) Raise(result.status());
  return *std::move(result);
}

// The dtype that NumPy calls `name`.
DType DTypeNamed(std::string_view name);

// Takes a _core.Array, or borrows a dense NumPy array, which the caller must keep alive.
Input ToInput(nb::handle array);

// Wraps the variant, which nanobind would otherwise take apart.
struct AnyOperation {
  Operation value;
};

void BindArrays(nb::module_& module);
void BindOperations(nb::module_& module);
void BindPrograms(nb::module_& module);
void BindClient(nb::module_& module);

}  // namespace phasor::python

#endif  // PHASOR_CLIENT_PYTHON_NATIVE_BINDINGS_H_
