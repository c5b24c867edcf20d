#ifndef PHASOR_REDUCERS_H_
#define PHASOR_REDUCERS_H_

#include "phasor/config.h"
#include "phasor/elementwise.h"

// The rules of sums and extremes. Each has a State, its Identity, a Lift of a value and its place
// into one, a Join of two that does not depend on their order, and the Result of the last.
namespace phasor::reducer {

using op::Int64;

// Of a float type or Int64.
template <typename T>
PHASOR_HOST_DEVICE T Greatest() {
  if constexpr (op::kIsFloat<T>) return internal::Infinity<T>();
  return T(~op::Uint64(0) >> 1);
}

template <typename T>
PHASOR_HOST_DEVICE T Least() {
  return -Greatest<T>() - 1;
}

template <typename Wide>
struct Sum {
  using State = Wide;
  static PHASOR_HOST_DEVICE State Identity() { return op::Cast<Wide>(0); }
  template <typename T>
  static PHASOR_HOST_DEVICE State Lift(T value, Int64 /*place*/) {
    return op::Cast<Wide>(value);
  }
  static PHASOR_HOST_DEVICE State Join(State a, State b) { return op::Add(a, b); }
  static PHASOR_HOST_DEVICE Wide Result(State state) { return state; }
};

template <typename T>
struct Max {
  using State = T;
  static PHASOR_HOST_DEVICE State Identity() { return Least<T>(); }
  static PHASOR_HOST_DEVICE State Lift(T value, Int64 /*place*/) { return value; }
  static PHASOR_HOST_DEVICE State Join(State a, State b) { return op::Maximum(a, b); }
  static PHASOR_HOST_DEVICE T Result(State state) { return state; }
};

template <typename T>
struct Min : Max<T> {
  static PHASOR_HOST_DEVICE T Identity() { return Greatest<T>(); }
  static PHASOR_HOST_DEVICE T Join(T a, T b) { return op::Minimum(a, b); }
};

// NaN is the greatest value, and the earliest of equals wins.
template <typename T>
struct ArgMax {
  struct State {
    T value;
    Int64 place;
  };
  static PHASOR_HOST_DEVICE State Identity() { return {Least<T>(), Greatest<Int64>()}; }
  static PHASOR_HOST_DEVICE State Lift(T value, Int64 place) { return {value, place}; }
  static PHASOR_HOST_DEVICE State Lift(State state, Int64 /*place*/) { return state; }
  // Without branches, so that a loop of these can use vectors.
  static PHASOR_HOST_DEVICE State Join(State a, State b) {
    const auto beats = [](T x, T y) -> bool { return !(x <= y) & !op::IsNan(y); };
    const bool stays = beats(a.value, b.value) | ((a.place < b.place) & !beats(b.value, a.value));
    return {stays ? a.value : b.value, stays ? a.place : b.place};
  }
  static PHASOR_HOST_DEVICE Int64 Result(State state) { return state.place; }
};

}  // namespace phasor::reducer

#endif  // PHASOR_REDUCERS_H_
