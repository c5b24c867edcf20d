#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "cuda/formula_printer.h"
#include "cuda/kernel_call.h"
#include "cuda/tile_layout.h"
#include "cuda/twiddles.h"

namespace phasor::cuda {
namespace {

// Prints one stage as a call of kernel::Tile::Stage, whose lambdas name their butterfly `b`.
class StagePrinter {
 public:
  StagePrinter(const plan::FusedTransform& transform, const TileLayout& layout,
               const TileStage& stage)
      : transform_(transform), layout_(layout), stage_(stage), radix_(layout.RadixOf(stage)) {}

  std::string Print() const {
    const bool is_first = &stage_ == &layout_.stages.front();
    const std::string cells = Span([&](int digit) { return layout_.pitches[digit]; },
                                   absl::StrCat("b.lane * ", layout_.lane_pitch));
    const std::string cell = absl::StrFormat("cells[%s[j]]", cells);
    std::string load =
        absl::StrFormat("    b.Fill([&](int j) { return %s; });\n",
                        FindsRealCells() ? absl::StrCat("Cell(", cell, ".real())") : cell);
    std::string finish;
    for (const TileStage::Action& action : stage_.actions) {
      if (action.kind == TileStage::Action::Kind::kButterfly) {
        finish += Butterfly(action.link);
      } else if (action.link == 0) {
        load = Hook(0);
      } else {
        finish += Hook(action.link);
      }
    }
    if (&stage_ != &layout_.stages.back()) {
      absl::StrAppendFormat(&finish, "    b.Drain([&](int j, auto x) { if (j < %d) %s = x; });\n",
                            ElementsPassedOn(), cell);
    }
    return absl::StrFormat(
        "%s  Tile::Stage<%d, %d, %d, %d>(arguments, [&](auto& b) {\n%s  }, [&](auto& b) {\n%s  "
        "});\n",
        is_first ? "" : "  __syncthreads();\n", radix_, PerLine(), Group(), stage_.across_lines,
        load, finish);
  }

 private:
  // Told that the imaginary parts are zero, the compiler drops half of a butterfly's arithmetic.
  bool FindsRealCells() const {
    return layout_.loads_real && !layout_.stages[0].digit && &stage_ == &layout_.stages[1];
  }

  // The butterflies, or single elements, that the stage takes from each line.
  int PerLine() const {
    const bool only_stores = !stage_.digit && &stage_ == &layout_.stages.back();
    return only_stores ? layout_.stored : layout_.length / radix_;
  }

  // How many of a butterfly's elements a later stage may read. The compiler drops the others.
  int ElementsPassedOn() const {
    const TileStage& last = layout_.stages.back();
    if (!stage_.digit || last.digit || &stage_ + 1 != &last) return radix_;
    return static_cast<int>(
        plan::CeilDivide(layout_.stored, layout_.WeightOf(*stage_.digit, last.order)));
  }

  // As many butterflies at once as a thread may hold. Where it takes a whole line, a block has few
  // threads, and each needs more than the usual number of reads in flight.
  int Group() const {
    constexpr int kUsualMost = 8;
    if (stage_.is_costly) return 1;
    const int64_t rounds = plan::CeilDivide(layout_.lines * PerLine(), layout_.threads);
    const int most = layout_.radices.size() == 1 ? layout_.held : kUsualMost;
    return static_cast<int>(std::min<int64_t>({rounds, layout_.held / radix_, most}));
  }

  // A kernel::Span that starts at `first` and gives each digit the weight weight_of(digit).
  template <typename Weight>
  std::string Span(const Weight& weight_of, std::string first = "0") const {
    // Neighbouring digits whose weights run on are taken as one.
    const std::vector<int> digits = layout_.CountingDigits(stage_);
    int divisor = 1;
    for (size_t next = 0; next < digits.size();) {
      const int weight = weight_of(digits[next]);
      int size = 1;
      while (next < digits.size() && weight_of(digits[next]) == weight * size) {
        size *= layout_.radices[digits[next++]];
      }
      const std::string wrap = next < digits.size() ? absl::StrCat(" % ", size) : "";
      absl::StrAppendFormat(&first, " + int(unsigned(b.number) / %d%s) * %d", divisor, wrap,
                            weight);
      divisor *= size;
    }
    return absl::StrFormat("kernel::Span{%s, %d}", first,
                           stage_.digit ? weight_of(*stage_.digit) : 0);
  }

  std::string Hook(int link) const {
    const std::string place = absl::StrCat(
        "b.line, ", Span([&](int digit) { return layout_.WeightOf(digit, stage_.order); }), "[j]");
    if (link == std::ssize(transform_.links)) {
      return absl::StrFormat(
          "    const auto owns = [&](const auto& result) { return Tile::Owns<%d>(b, result); };\n"
          "    if (b.live) b.Drain([&](int j, auto x) { formula.Store(%s, x, owns); });\n",
          plan::kSectorBytes, place);
    }
    return absl::StrFormat("    b.Fill([&](int j) { return formula.Link%d(%s%s); });\n", link,
                           place, link == 0 ? "" : ", b.Get(j)");
  }

  std::string Butterfly(int link) const {
    const int digit = stage_.digit.value();
    const bool inverse = transform_.links[link].direction == plan::Direction::kInverse;
    std::string transform = absl::StrFormat("    b.template Transform<%d, %s>();\n", inverse,
                                            absl::StrJoin(layout_.factors[digit], ", "));
    const int later = layout_.WeightOf(digit, DigitOrder::kNatural);
    if (!transform_.radices.empty() || later == 1) return transform;
    const std::string entries = Span(
        [&](int other) {
          return other < digit ? 0 : layout_.WeightOf(other, DigitOrder::kNatural);
        },
        absl::StrCat(TwiddleStart(layout_.length, radix_, later)));
    const std::string twiddle =
        absl::StrFormat("    b.template Twiddle<%d>(arguments.twiddles, %s);\n", inverse, entries);
    return link % 2 == 0 ? transform + twiddle : twiddle + transform;
  }

  const plan::FusedTransform& transform_;
  const TileLayout& layout_;
  const TileStage& stage_;
  int radix_;
};

}  // namespace

KernelCall GenerateTransform(const plan::FusedTransform& transform, const plan::Plan& plan,
                             int64_t shared_bytes) {
  const TileLayout layout = ChooseTileLayout(transform, plan, shared_bytes);
  const plan::DType dtype = transform.formula.terms[transform.links[0].input].dtype;
  const char* type = TypeName(dtype);

  plan::Shape lines = transform.domain;
  lines.erase(lines.begin() + transform.axis);
  std::vector<std::string> indices = SplitIndex("line", lines);
  indices.insert(indices.begin() + transform.axis, "element");
  FormulaPrinter printer(transform.formula, plan, transform.domain,
                         plan::ElementCount(transform.domain), std::move(indices),
                         "Index line, int element");
  printer.UsePlainProducts();
  if (layout.loads_whole_lines) printer.LoadWholeLines();
  for (size_t link = 0; link < transform.links.size(); ++link) {
    printer.AddValue(absl::StrCat("Link", link), transform.links[link].input,
                     link > 0 ? type : nullptr);
  }
  printer.AddStore(type);

  std::string body = absl::StrFormat(
      "  using Cell = %s;\n  extern __shared__ Cell cells[];\n"
      "  using Tile = kernel::Tile<%s, Formula::Index, %d, %d, %d>;\n",
      type, TypeName(plan::RealOf(dtype)), layout.threads, layout.lines, layout.overlap);
  for (const TileStage& stage : layout.stages)
    body += StagePrinter(transform, layout, stage).Print();

  const bool has_twiddles = transform.radices.empty() && layout.radices.size() > 1;
  const int64_t count = plan::ElementCount(lines);
  return {
      .source = {.code = printer.Finish(
                     "transform.cuh",
                     absl::StrCat(layout.threads, ", ", layout.blocks_per_multiprocessor), body),
                 .threads = layout.threads,
                 .shared_bytes = static_cast<int>(layout.cells * plan::SizeOf(dtype)),
                 .twiddle_radices = has_twiddles ? layout.radices : plan::Radices(),
                 .twiddle_dtype = dtype},
      .blocks = plan::CeilDivide(count, layout.lines - layout.overlap),
      .arguments = {.count = count},
      .operands = transform.formula.operands,
  };
}

}  // namespace phasor::cuda
