#include "plan/range.h"

namespace phasor::plan {
namespace {

__extension__ using Wide = __int128;

Range Bounded(Wide low, Wide high) {
  if (low <= -Range::kUnknown || high >= Range::kUnknown) return {};
  return {static_cast<int64_t>(low), static_cast<int64_t>(high)};
}

Range RangeOfLinear(const Term& term, const std::vector<Range>& earlier) {
  Wide low = term.constant.integer;
  Wide high = low;
  for (size_t i = 0; i < term.args.size(); ++i) {
    const Range& range = earlier[term.args[i]];
    if (!range.known()) return {};
    const Wide factor = term.coefficients[i];
    low += std::min(factor * range.low, factor * range.high);
    high += std::max(factor * range.low, factor * range.high);
  }
  return Bounded(low, high);
}

Range RangeOfApply(const Term& term, const std::vector<Range>& earlier) {
  if (term.args.size() < 2) return {};
  const Range a = earlier[term.args[term.args.size() - 2]];
  const Range b = earlier[term.args.back()];
  if (!a.known() || !b.known()) return {};
  if (term.op == Op::kSelect) return {std::min(a.low, b.low), std::max(a.high, b.high)};
  if (term.op == Op::kMultiply && a.low >= 0 && b.low >= 0) {
    return Bounded(Wide{a.low} * b.low, Wide{a.high} * b.high);
  }
  return {};
}

}  // namespace

Range RangeOf(const Term& term, const Shape& domain, const std::vector<Range>& earlier) {
  if (term.dtype != DType::kInt64) return {};
  const int64_t constant = term.constant.integer;
  switch (term.kind) {
    case Term::Kind::kConstant:
      return Bounded(constant, constant);
    case Term::Kind::kIndex:
      return {0, domain[term.slot] - 1};
    case Term::Kind::kLinear:
      return RangeOfLinear(term, earlier);
    case Term::Kind::kQuotient: {
      const Range& range = earlier[term.args[0]];
      if (!range.known()) return {};
      return {std::max<int64_t>(range.low, 0) / constant,
              std::max<int64_t>(range.high, 0) / constant};
    }
    case Term::Kind::kRemainder:
      return Bounded(0, constant - 1);
    case Term::Kind::kApply:
      return RangeOfApply(term, earlier);
    default:
      return {};
  }
}

}  // namespace phasor::plan
