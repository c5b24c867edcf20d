#include "bindings.h"

namespace phasor::python {

void Raise(const absl::Status& status) {
  const nb::bytes message(status.message().data(), status.message().size());
  const nb::str code(absl::StatusCodeToString(status.code()).c_str());
  const nb::object error = CallPython("phasor._errors", "from_status", code, message);
  PyErr_SetObject(error.type().ptr(), error.ptr());
  throw nb::python_error();
}

}  // namespace phasor::python

NB_MODULE(_core, module) {  // NOLINT
  // Objects that daemon threads hold at exit are no fault of the user's.
  nanobind::set_leak_warnings(false);
  module.attr("version") = PHASOR_PYTHON_VERSION;
  phasor::python::BindArrays(module);
  phasor::python::BindOperations(module);
  phasor::python::BindPrograms(module);
  phasor::python::BindClient(module);
}
