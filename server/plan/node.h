#ifndef PHASOR_PLAN_NODE_H_
#define PHASOR_PLAN_NODE_H_

#include <complex>
#include <cstdint>
#include <variant>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "plan/array_spec.h"
#include "plan/op.h"

namespace phasor::plan {

using Radices = absl::InlinedVector<int, 4>;

inline int64_t Product(absl::Span<const int> radices) {
  return ElementCount({radices.begin(), radices.end()});
}

// A constant of any dtype: `integer` holds bools and integers, `number` the rest.
struct Scalar {
  int64_t integer = 0;
  std::complex<double> number;
};

enum class Direction : uint8_t { kForward, kInverse };  // exp(-2 pi i ...), exp(+2 pi i ...).

enum class DftKind : uint8_t { kComplex, kRealToHalf, kHalfToReal };

enum class Reduction : uint8_t {
  kSum,        // Accumulates in double or int64, in an order that is the same from run to run.
  kMin,        // NaN if any is.
  kMax,        // NaN if any is.
  kArgMax,     // The place of the first greatest, or of the first NaN.
  kHistogram,  // How often each of 0 ... count - 1 occurs; other values are ignored.
  kTopK,       // The places of the `count` greatest, greatest first, and earliest first if equal.
               // Of uint8, int32 or int64.
};

// What a node does. The function of the same name that adds one describes it.
namespace node {

struct Input {
  int index;
};
struct Parameter {
  int first;
};
struct Constant {
  Scalar value;
};
struct Iota {};
struct Apply {
  Op op;
};
struct Check {
  int index;
};
struct Reshape {};
struct Bitcast {};
struct Transpose {
  Axes axes;
};
struct Slice {
  int axis;
  int64_t start;
  int64_t step;
};
struct Pad {
  int axis;
  int64_t start;
};
struct Gather {};
struct Mirror {
  Axes axes;
};
struct Stack {
  int axis;
};
struct Materialize {};
struct Dft {
  Axes axes;
  Direction direction;
  DftKind kind;
};
struct RealToFullDft {
  Axes axes;
};
struct Kronecker {
  Radices radices;
  Direction direction;
};
// A DFT or Kronecker product along one axis that will be a link of a FusedTransform.
struct Pass {
  int axis;
  Radices radices;
  Direction direction;
};
struct Reduce {
  Reduction reduction;
  Axes axes;
};

}  // namespace node

struct Node {
  std::variant<node::Input, node::Parameter, node::Constant, node::Iota, node::Apply, node::Check,
               node::Reshape, node::Bitcast, node::Transpose, node::Slice, node::Pad, node::Gather,
               node::Mirror, node::Stack, node::Materialize, node::Dft, node::RealToFullDft,
               node::Kronecker, node::Pass, node::Reduce>
      action;
  ArraySpec spec;
  absl::InlinedVector<int, 4> operands;

  template <typename Action>
  const Action* As() const {
    return std::get_if<Action>(&action);
  }

  template <typename... Actions>
  bool Is() const {
    return (std::holds_alternative<Actions>(action) || ...);
  }
};

// Joins lambdas into one visitor for std::visit.
template <typename... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};
template <typename... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_NODE_H_
