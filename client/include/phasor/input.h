#ifndef PHASOR_INPUT_H_
#define PHASOR_INPUT_H_

#include <concepts>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "phasor/array.h"

namespace phasor {

// These types exist to be converted to.
// NOLINTBEGIN(google-explicit-constructor,bugprone-forwarding-reference-overload)

// One array for an operation, optionally under the operation's name for it: `{"wave", probe}`.
// Ranges and views are borrowed. Arrays, and vectors that are moved in, are owned.
class Input {
 public:
  Input(Array array) : array_(std::move(array)) {}
  Input(ArrayView view) : array_(std::move(view), nullptr), borrowed_(true) {}

  template <ElementRange R>
  Input(const R& values) : Input(ArrayView(values)) {}

  template <Element T>
  Input(std::vector<T>&& values) {
    Shape shape = {std::ssize(values)};
    array_ = Array(std::move(values), std::move(shape));
  }

  Input(std::string name, Input input) : Input(std::move(input)) { name_ = std::move(name); }

  const std::string& name() const { return name_; }
  const Array& array() const { return array_; }
  bool borrowed() const { return borrowed_; }

 private:
  std::string name_;
  Array array_;
  bool borrowed_ = false;
};

// A parameter that takes nothing, one item, a list in braces, or a vector of items.
template <typename Item>
struct List {
  List() = default;
  List(std::initializer_list<Item> items) : items(items) {}
  List(std::vector<Item> items) : items(std::move(items)) {}

  template <std::convertible_to<Item> T>
  List(T&& item) {
    items.emplace_back(std::forward<T>(item));
  }

  std::vector<Item> items;
};

// Inputs without a name are taken in their operation's order.
using Inputs = List<Input>;

// NOLINTEND(google-explicit-constructor,bugprone-forwarding-reference-overload)

}  // namespace phasor

#endif  // PHASOR_INPUT_H_
