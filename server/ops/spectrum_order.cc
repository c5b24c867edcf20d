#include "ops/spectrum_order.h"

#include <cstdint>

#include "plan/elementwise.h"
#include "plan/views.h"

namespace phasor::ops {
namespace {

// The number whose digits, in the reverse of `radices`, are those of `index` reversed.
plan::Value ReverseDigits(plan::Value index, const plan::Radices& radices) {
  plan::Value reversed = index.graph().Integer(0);
  for (const int radix : plan::Radices(radices.rbegin(), radices.rend())) {
    reversed = reversed * radix + index % radix;
    index = index / radix;
  }
  return reversed;
}

plan::Value XorShifted(plan::Value index, int bits) {
  const plan::Value shifted =
      plan::Apply(plan::Op::kShiftRight, {index, index.graph().Integer(bits)});
  return plan::Apply(plan::Op::kXor, {index, shifted});
}

plan::Value FromGrayCode(plan::Value code, int bits) {
  for (int shift = 1; shift < bits; shift *= 2) code = XorShifted(code, shift);
  return code;
}

// result[i] = value[source(i)] along `axis`, where i has the digits `radices`. Every order is
// linear in the digits, so source(i) is `join` of two small tables: of the high and low digits.
template <typename Source>
plan::Value Permute(plan::Value value, int axis, const plan::Radices& radices, plan::Op join,
                    Source source) {
  constexpr int64_t kOneTable = 4096;
  plan::Graph& graph = value.graph();
  const int64_t length = value.extent(axis);
  if (length <= kOneTable) {
    return plan::Take(value, axis, plan::Materialize(source(graph.Iota(length))));
  }
  int64_t low = 1;
  for (auto radix = radices.rbegin(); low < length / low; ++radix) low *= *radix;
  const plan::Value highs = source(graph.Iota(length / low, 1) * static_cast<double>(low));
  const plan::Value lows = source(graph.Iota(low));
  const plan::Value places = plan::Apply(join, {plan::Materialize(highs), plan::Materialize(lows)});
  return plan::Reshape(plan::Take(value, axis, places), value.shape());
}

}  // namespace

plan::Value FromNaturalOrder(plan::Value spectrum, int axis, const plan::Radices& radices,
                             v1::Chrestenson::Order order) {
  if (radices.size() < 2) return spectrum;
  const plan::Radices reversed(radices.rbegin(), radices.rend());
  switch (order) {
    case v1::Chrestenson::PALEY:
      return Permute(spectrum, axis, reversed, plan::Op::kAdd,
                     [&](plan::Value place) { return ReverseDigits(place, reversed); });
    case v1::Chrestenson::SEQUENCY:
      return Permute(spectrum, axis, radices, plan::Op::kXor, [&](plan::Value sign_changes) {
        return ReverseDigits(XorShifted(sign_changes, 1), radices);
      });
    default:
      return spectrum;
  }
}

plan::Value ToNaturalOrder(plan::Value spectrum, int axis, const plan::Radices& radices,
                           v1::Chrestenson::Order order) {
  if (radices.size() < 2) return spectrum;
  switch (order) {
    case v1::Chrestenson::PALEY:
      return Permute(spectrum, axis, radices, plan::Op::kAdd,
                     [&](plan::Value u) { return ReverseDigits(u, radices); });
    case v1::Chrestenson::SEQUENCY:
      return Permute(spectrum, axis, radices, plan::Op::kXor, [&](plan::Value u) {
        return FromGrayCode(ReverseDigits(u, radices), static_cast<int>(radices.size()));
      });
    default:
      return spectrum;
  }
}

}  // namespace phasor::ops
