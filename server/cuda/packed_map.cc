#include "cuda/packed_map.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace phasor::cuda {
namespace {

using plan::Term;

// The slots of the operands that have an element for each point.
struct DenseOperands {
  std::set<int> loaded;
  std::set<int> stored;
};

// Requires a domain of one axis.
std::optional<DenseOperands> FindDenseOperands(const plan::Formula& formula) {
  const auto is_point = [&](int id) {
    const Term& term = formula.terms[id];
    return term.kind == Term::Kind::kLinear && term.constant.integer == 0 &&
           term.args.size() == 1 && term.coefficients[0] == 1 &&
           formula.terms[term.args[0]].kind == Term::Kind::kIndex;
  };
  const auto depends_on_point = [&](int id) {
    return is_point(id) || formula.terms[id].kind == Term::Kind::kIndex;
  };
  DenseOperands dense;
  std::set<int> others;
  for (int id = 0; id < std::ssize(formula.terms); ++id) {
    const Term& term = formula.terms[id];
    const bool loads = term.kind == Term::Kind::kLoad;
    if (loads && term.args.size() == 1 && is_point(term.args[0])) {
      dense.loaded.insert(term.slot);
    } else if (!is_point(id) && std::ranges::any_of(term.args, depends_on_point)) {
      return std::nullopt;
    } else if (loads) {
      others.insert(term.slot);
    }
  }
  for (const plan::Store& store : formula.stores) {
    if (!is_point(store.offset) || is_point(store.value) || store.guard != plan::kNoTerm)
      return std::nullopt;
    dense.stored.insert(store.operand);
  }
  const auto is_other = [&](int slot) { return others.contains(slot); };
  return std::ranges::any_of(dense.loaded, is_other) ? std::nullopt : std::optional(dense);
}

}  // namespace

// StorePacks runs the formula's own methods, on a copy of it that points into registers.
std::optional<std::string> PrintPackMethods(const plan::Map& map) {
  if (map.domain.size() != 1) return std::nullopt;
  const std::vector<plan::Operand>& operands = map.formula.operands;
  const std::optional<DenseOperands> dense = FindDenseOperands(map.formula);
  const auto is_byte = [&](int slot) { return SizeOf(operands[slot].dtype) == 1; };
  // Beside such elements, the time goes to them rather than to the bytes.
  const auto is_wide = [](const plan::Operand& operand) { return SizeOf(operand.dtype) > 8; };
  if (!dense || std::ranges::none_of(dense->loaded, is_byte) ||
      std::ranges::any_of(operands, is_wide))
    return std::nullopt;

  std::string members;
  std::string aligned = "true";
  std::string loads;
  std::string pointers;
  std::string stores;
  for (int slot = 0; slot < std::ssize(operands); ++slot) {
    const bool loaded = dense->loaded.contains(slot);
    const bool stored = dense->stored.contains(slot);
    absl::StrAppendFormat(&pointers, "%sp%d%s, ", loaded || stored ? "packs." : "", slot,
                          loaded || stored ? ".elements" : "");
    if (!loaded && !stored) continue;
    absl::StrAppendFormat(&members, " decltype(kernel::LoadPack(Formula::p%1$d)) p%1$d;", slot);
    absl::StrAppendFormat(&aligned, " && kernel::StartsAPack(p%d)", slot);
    loads += loaded ? absl::StrFormat("kernel::LoadPack(p%d + point), ", slot) : "{}, ";
    if (stored) absl::StrAppendFormat(&stores, "    packs.p%1$d.StoreAt(p%1$d + point);\n", slot);
  }
  return absl::StrFormat(R"(  struct Packs {%s };
  bool IsAligned() const { return %s; }
  __forceinline__ Packs LoadPacks(Index point) const { return {%s}; }
  __forceinline__ void StorePacks(Index point, Packs packs) const {
    const Formula held = {%s};
#pragma unroll
    for (int i = 0; i < kernel::kPack; ++i) held.Store(i, held.Load(i));
%s  }
)",
                         members, aligned, loads, pointers, stores);
}

}  // namespace phasor::cuda
