#include <string>
#include <string_view>
#include <utility>

#include "bindings.h"

namespace phasor::python {
namespace {

Value ApplyStep(Program& program, const AnyOperation& operation, const nb::list& inputs) {
  Operands operands;
  for (const nb::handle input : inputs) {
    const nb::object source = input[1];
    operands.items.emplace_back(nb::cast<std::string>(input[0]),
                                nb::isinstance<Value>(source) ? Operand(nb::cast<Value>(source))
                                                              : Operand(ToInput(source)));
  }
  return program.Apply(operation.value, operands);
}

}  // namespace

void BindPrograms(nb::module_& module) {
  nb::class_<Value>(module, "Value", "Stands for an array inside the Program that made it.")
      .def("__getitem__", &Value::operator[], "Another output of the same step, by name.")
      .def("__iter__",
           [](const Value&) {
             throw nb::type_error("a Value cannot be unpacked; name an output: value['indices']");
           })
      .def("__repr__", [](const Value& value) { return "<phasor.Value " + value.name() + ">"; })
      .def_prop_ro("name", &Value::name, "The value's name in errors and results.");

  nb::class_<Program>(module, "Program")
      .def(nb::init<>())
      .def_static("from_json",
                  [](std::string_view json) { return ValueOrRaise(Program::FromJson(json)); })
      .def("apply", ApplyStep)
      .def("constant",
           [](Program& program, nb::handle array) { return program.Constant(ToInput(array)); })
      .def("named", &Program::Named);
}

}  // namespace phasor::python
