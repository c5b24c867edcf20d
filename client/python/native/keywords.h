#ifndef PHASOR_CLIENT_PYTHON_NATIVE_KEYWORDS_H_
#define PHASOR_CLIENT_PYTHON_NATIVE_KEYWORDS_H_

#include <initializer_list>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "bindings.h"

namespace phasor::python {

// Copies keyword arguments into the fields of a struct. None leaves a field at its default.
class Keywords {
 public:
  explicit Keywords(nb::dict keywords) : keywords_(std::move(keywords)) {}

  template <typename T>
  void Read(const char* name, T& field) const {
    const nb::handle value = Find(name);
    if (value.is_none() || ParkAtExit([&] { return Convert(value, field); })) return;
    throw nb::type_error(
        absl::StrCat(name, " is ", Show(value), "; give ", Describe(field)).c_str());
  }

  // `names` spell the enumerators, which count from 1.
  template <typename Enum>
  void Read(const char* name, Enum& field, std::initializer_list<const char*> names) const {
    const nb::handle value = Find(name);
    if (value.is_none()) return;
    int number = 1;
    for (const char* choice : names) {
      field = static_cast<Enum>(number++);
      if (nb::isinstance<nb::str>(value) && value.equal(nb::str(choice))) return;
    }
    Raise(absl::InvalidArgumentError(
        absl::StrCat(name, " is ", Show(value), "; use one of ", absl::StrJoin(names, ", "))));
  }

  void Read(const char* name, Norm& field) const {
    Read(name, field, {"backward", "ortho", "forward"});
  }

 private:
  nb::handle Find(const char* name) const {
    PyObject* value = PyDict_GetItemString(keywords_.ptr(), name);
    return value != nullptr ? value : Py_None;
  }

  static std::string Show(nb::handle value) {
    return nb::cast<std::string>(CallPython("reprlib", "repr", value));
  }

  template <typename T>
  static bool Convert(nb::handle value, T& field) {
    // nanobind would truncate a NumPy float.
    if (std::is_integral_v<T> && PyIndex_Check(value.ptr()) == 0) return false;
    return nb::try_cast(value, field);
  }

  static bool Convert(nb::handle value, bool& field) {
    field = static_cast<bool>(nb::bool_(value));
    return true;
  }

  static bool Convert(nb::handle value, DType& field) {
    const nb::object dtype = CallPython("numpy", "dtype", value);
    // NumPy computes the name in Python.
    field = DTypeNamed(
        nb::cast<std::string>(CallPython("builtins", "getattr", dtype, nb::str("name"))));
    return true;
  }

  static bool Convert(nb::handle value, absl::Duration& field) {
    double seconds = 0;
    if (!Convert(value, seconds)) return false;
    field = absl::Seconds(seconds);
    return true;
  }

  template <typename T>
  static bool Convert(nb::handle value, std::optional<T>& field) {
    return Convert(value, field.emplace());
  }

  // One number stands for a list of one.
  template <typename T>
  static bool Convert(nb::handle value, std::vector<T>& field) {
    if (!nb::isinstance<nb::iterable>(value)) return Convert(value, field.emplace_back());
    for (const nb::handle item : value) {
      if (!Convert(item, field.emplace_back())) return false;
    }
    return true;
  }

  template <typename T>
  static std::string Describe(const T&) {
    if (std::is_integral_v<T>) return absl::StrCat("an integer of ", 8 * sizeof(T), " bits");
    return std::is_same_v<T, std::string> ? "a string" : "a number";
  }
  template <typename T>
  static std::string Describe(const std::optional<T>&) {
    return Describe(T());
  }
  template <typename T>
  static std::string Describe(const std::vector<T>&) {
    return Describe(T()) + ", or a sequence of such";
  }

  nb::dict keywords_;
};

}  // namespace phasor::python

#endif  // PHASOR_CLIENT_PYTHON_NATIVE_KEYWORDS_H_
