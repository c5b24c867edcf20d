#include <algorithm>
#include <optional>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cuda/formula_printer.h"
#include "cuda/kernel_call.h"

namespace phasor::cuda {
namespace {

// The side of the squares in which a transposing Map walks its domain.
constexpr int kSquare = 32;
constexpr int64_t kFewPoints = 1 << 16;

// The axis along which some load is contiguous, if it jumps along the last one.
std::optional<int> TransposedAxis(const plan::Map& map) {
  const int last = static_cast<int>(map.domain.size()) - 1;
  if (map.domain[last] < kSquare / 2) return std::nullopt;
  for (const plan::Term& term : map.formula.terms) {
    if (term.kind != plan::Term::Kind::kLoad) continue;
    if (StrideAlong(map.formula, term, last) < kSquare / 2) continue;
    if (const std::optional<int> axis = DenseAxisBefore(map.formula, term, last)) return axis;
  }
  return std::nullopt;
}

// How kernel::Map's points cover a domain.
struct Cover {
  plan::Shape shape;
  std::vector<std::string> indices;
  std::string is_inside = "true";
};

// A block takes a square over the two axes, and a warp a patch of 4 by 8 in it, so that both the
// loads and the stores touch whole sectors.
Cover CoverBySquares(const plan::Shape& domain, int across) {
  const int last = static_cast<int>(domain.size()) - 1;
  Cover cover = {domain};
  for (const int axis : {across, last}) cover.shape[axis] = plan::CeilDivide(domain[axis], kSquare);
  cover.shape.insert(cover.shape.end(), {kSquare / 4, kSquare / 8, 4, 8});
  cover.indices = SplitIndex("point", cover.shape);
  const std::vector<std::string> in_square(cover.indices.end() - 4, cover.indices.end());
  std::string& row = cover.indices[across];
  std::string& column = cover.indices[last];
  row = absl::StrFormat("%s * %d + %s * 4 + %s", row, kSquare, in_square[0], in_square[2]);
  column = absl::StrFormat("%s * %d + %s * 8 + %s", column, kSquare, in_square[1], in_square[3]);
  cover.is_inside =
      absl::StrFormat("%s < %d && %s < %d", row, domain[across], column, domain[last]);
  return cover;
}

// The slots of the operands that a Map over one axis runs through, if they all hold bytes.
std::set<int> PackableOperands(const plan::Map& map) {
  const plan::Formula& formula = map.formula;
  if (map.domain.size() != 1) return {};
  std::set<int> slots;
  for (const plan::Term& term : formula.terms) {
    if (term.kind == plan::Term::Kind::kLoad && StrideAlong(formula, term, 0) == 1) {
      slots.insert(term.slot);
    }
  }
  for (const plan::Store& store : formula.stores) slots.insert(store.operand);
  const auto holds_bytes = [&](int slot) { return SizeOf(formula.operands[slot].dtype) == 1; };
  return std::ranges::all_of(slots, holds_bytes) ? slots : std::set<int>();
}

// The methods that kernel::PackedMap needs.
std::string AlignmentMethods(const std::set<int>& slots) {
  std::string test = "true";
  std::string promises;
  for (const int slot : slots) {
    absl::StrAppendFormat(&test, " && kernel::StartsAPack(p%d)", slot);
    absl::StrAppendFormat(&promises, "    copy.p%1$d = kernel::AssumeStartsAPack(p%1$d);\n", slot);
  }
  return absl::StrFormat(R"(  bool IsAligned() const { return %s; }
  Formula AssumeAligned() const {
    Formula copy = *this;
%s    return copy;
  }
)",
                         test, promises);
}

}  // namespace

KernelCall GenerateMap(const plan::Map& map, const plan::Plan& plan) {
  const std::optional<int> across = TransposedAxis(map);
  const Cover cover = across ? CoverBySquares(map.domain, *across)
                             : Cover{map.domain, SplitIndex("point", map.domain)};
  const int64_t points = plan::ElementCount(cover.shape);
  FormulaPrinter printer(map.formula, plan, map.domain, points, cover.indices, "Index point");
  printer.AddMethod(
      absl::StrCat("  bool Covers(Index point) const { return ", cover.is_inside, "; }\n"));
  printer.AddLoad();
  printer.AddStore();
  // Few points cannot fill the memory bus anyway, and a shorter kernel compiles sooner.
  const int unroll = points < kFewPoints ? 1 : UnrollFor(map.formula, TermsStored(map.formula));
  const std::set<int> packed = unroll < kernel::kPack ? std::set<int>() : PackableOperands(map);
  if (!packed.empty()) printer.AddMethod(AlignmentMethods(packed));
  return {
      .source = {printer.Finish("map.cuh", "kernel::kBlockThreads",
                                absl::StrFormat("  kernel::%s<%d>(formula, arguments);\n",
                                                packed.empty() ? "Map" : "PackedMap", unroll))},
      .blocks = plan::CeilDivide(points, int64_t{unroll} * kernel::kBlockThreads),
      .arguments = {.count = points},
      .operands = map.formula.operands,
  };
}

}  // namespace phasor::cuda
