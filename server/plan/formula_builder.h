#ifndef PHASOR_PLAN_FORMULA_BUILDER_H_
#define PHASOR_PLAN_FORMULA_BUILDER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "plan/formula.h"
#include "plan/range.h"

namespace phasor::plan {

// One int64 term for each axis of an array.
using Index = absl::InlinedVector<int, 4>;

// Builds a Formula term by term, sharing equal terms and simplifying index arithmetic, so that a
// chain of views comes out as the strides it amounts to. Terms are named by their places. A guard
// is a bool term, or kNoTerm for one that always holds.
class FormulaBuilder {
 public:
  explicit FormulaBuilder(Shape domain) : domain_(std::move(domain)) {}

  // The point of the domain.
  Index Point();

  int Constant(Scalar value, DType dtype);
  int Integer(int64_t value) { return Constant({.integer = value}, DType::kInt64); }
  int Apply(Op op, DType dtype, absl::Span<const int> args);
  int Carried(int link, DType dtype);
  int Check(Operand faults, int value, int valid, int guard);

  // Index arithmetic. Division is only meaningful where `x` is not negative.
  int Affine(int x, int64_t factor, int64_t constant);
  int Quotient(int x, int64_t divisor);
  int Remainder(int x, int64_t divisor);
  int Flatten(const Index& index, const Shape& shape);

  // The index of the same element once its array is reshaped.
  Index Reindex(const Index& index, const Shape& from, const Shape& to);

  // `guard`, and also 0 <= x < end.
  int AndWithin(int guard, int x, int64_t end);

  int Load(Operand operand, int offset, int guard);
  void Store(Operand operand, int offset, int value, int guard);

  // The formula so far. It may have unused terms.
  const Formula& formula() const { return formula_; }

 private:
  // constant + the sum of coefficient * term, over terms that are not sums themselves.
  struct Sum {
    std::map<int, int64_t> coefficients;
    int64_t constant = 0;
  };

  // x = divisor * whole + rest.
  struct Division {
    int whole;
    int rest;
  };

  int Intern(Term term);
  void Accumulate(Sum& sum, int term, int64_t factor) const;
  bool Recombine(Sum& sum) const;
  int Linear(Sum sum);
  int Add(int x, int y, int64_t factor_of_y);
  Index Unflatten(int offset, const Shape& shape);
  Division Divide(int x, int64_t divisor);
  std::optional<int> AsIndexArithmetic(Op op, absl::Span<const int> args);
  std::pair<int, int> Locate(Operand operand, int offset);

  Shape domain_;
  Formula formula_;
  std::vector<Range> ranges_;
  absl::flat_hash_map<std::string, int> interned_;
};

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_FORMULA_BUILDER_H_
