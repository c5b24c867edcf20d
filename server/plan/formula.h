#ifndef PHASOR_PLAN_FORMULA_H_
#define PHASOR_PLAN_FORMULA_H_

#include <concepts>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "plan/needed.h"
#include "plan/node.h"

namespace phasor::plan {

// Memory that a step reads or writes: one of Plan::buffers, seen as `dtype`.
struct Operand {
  int buffer = 0;
  DType dtype = DType::kFloat64;
  // Added to every offset, in elements; may be negative. Kept out of the terms so that steps
  // which differ only in where they start share a kernel.
  int64_t start = 0;

  bool operator==(const Operand&) const = default;
};

inline constexpr int kNoTerm = -1;

// One value for each point of a step's domain. `args` are earlier terms of the same formula.
struct Term {
  enum class Kind : uint8_t {
    kConstant,   // `constant`.
    kIndex,      // The point's place along domain axis `slot`. Appears only inside kLinear.
    kLinear,     // constant.integer + the sum of coefficients[i] * args[i], all int64.
    kQuotient,   // args[0] / constant.integer, for args[0] >= 0; any value if it is not.
    kRemainder,  // args[0] % constant.integer, likewise.
    kLoad,     // Element args[0] of operand `slot`; 0, without a read, where a bool args[1] fails.
    kApply,    // op(args...).
    kCheck,    // args[0] where args[1] holds. Elsewhere 0, and sets elements 0 and 1 of the
               // float64 operand `slot` to 1 and args[0].
    kCarried,  // The result of link `slot` of a FusedTransform.
  };

  Kind kind = Kind::kConstant;
  DType dtype = DType::kInt64;
  Op op = Op::kAdd;
  int slot = 0;
  Scalar constant;
  absl::InlinedVector<int, 3> args;
  absl::InlinedVector<int64_t, 3> coefficients;
};

inline bool IsIndex(const Term& term, int axis) {
  return term.kind == Term::Kind::kIndex && term.slot == axis;
}

// Writes `value` to element `offset` of an operand, where `guard` holds if there is one.
struct Store {
  int operand = 0;
  int offset = kNoTerm;
  int value = kNoTerm;
  int guard = kNoTerm;
};

// Straight-line code for one point of a domain, without repeated or unused terms. A bool in
// memory is a byte that is true unless it is 0. A buffer that is both loaded and stored is so at
// the same offset only, and no two points store to one place.
struct Formula {
  std::vector<Operand> operands;
  std::vector<Term> terms;
  std::vector<Store> stores;
};

// Marks the terms that `results` need, themselves included.
template <std::derived_from<Term> T>
std::vector<bool> TermsNeededBy(const std::vector<T>& terms, const std::vector<int>& results) {
  return NeededBy(terms, results, &Term::args);
}

// The offsets, values and guards of the stores.
std::vector<int> TermsStored(const Formula& formula);

// How far a load moves for a step along a domain axis, if its offset is linear in that; else 0.
int64_t StrideAlong(const Formula& formula, const Term& load, int axis);

// The first domain axis before `end` along which a load is contiguous.
std::optional<int> DenseAxisBefore(const Formula& formula, const Term& load, int end);

// A place along a domain axis from which on no point stores anything: at most its `extent`.
int64_t EndOfStores(const Formula& formula, int axis, int64_t extent);

// The cost of computing `results`, in the units of OpInfo::cost.
int CostOf(const Formula& formula, const std::vector<int>& results);

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_FORMULA_H_
