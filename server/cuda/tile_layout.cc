#include "cuda/tile_layout.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "cuda/kernels/arguments.h"
#include "cuda/tile_padding.h"
#include "plan/transforms.h"

namespace phasor::cuda {
namespace {

using Action = TileStage::Action;
using kernel::kWarp;
using plan::kSectorBytes;
using plan::Product;

constexpr int kRegisterFile = 65536;

// Tuning, from the multislice and FFT cases of `phasor-bench kernels` on an H100 and an H200.
constexpr int kLargestRadix = 32;
constexpr int kLargestDoubleRadix = 24;
constexpr int kLongestLoneLine = 16;         // Of the contiguous lines that one thread takes whole.
constexpr int kContiguousTileBytes = 16384;  // Many blocks then share a multiprocessor.
constexpr int kStridedTileBytes = 32768;
constexpr int kLargeTileBytes = 65536;  // A strided tile grows to this to keep its usual width.
constexpr int kUsualWidthBytes = 128;
constexpr int kLeastWidthBytes = 64;
constexpr int64_t kLeastUncachedElements = 1 << 20;
constexpr int kLeastRunBytes = 64;    // Shorter runs of stores are staged through the tile.
constexpr int kMostThreads = 512;     // Or twice that, for a tile that fills a multiprocessor.
constexpr int kLeastHeldBytes = 128;  // By each thread.
// For twiddles and addresses. With fewer, kernels spill.
constexpr int kSpareRegisters = 32;
constexpr int kSpareDoubleRegisters = 48;
// A hook above this cost gets a stage of its own, in a loop, rather than a copy for each element
// of a butterfly.
constexpr int kMostInlineCost = 40;

// The fewest digits that fit in registers.
std::vector<plan::Radices> DftDigits(int length, int largest) {
  plan::Radices radices = plan::BalancedFactors(length, largest);
  // Hooks between links run in the last digit's stage, and need the registers that a small one
  // leaves.
  std::ranges::reverse(radices);
  std::vector<plan::Radices> digits;
  for (const int radix : radices) digits.push_back({radix});
  return digits;
}

std::vector<plan::Radices> KroneckerDigits(const plan::Radices& radices, int largest) {
  const size_t fewest = plan::GroupDigits(radices, largest).size();
  while (largest > 2 && plan::GroupDigits(radices, largest - 1).size() == fewest) --largest;
  std::vector<plan::Radices> digits = plan::GroupDigits(radices, largest);
  std::ranges::reverse(digits);
  return digits;
}

// The digits in the order that a link transforms them.
std::vector<int> DigitSequence(const TileLayout& layout, bool kronecker, int link) {
  std::vector<int> sequence(layout.radices.size());
  std::iota(sequence.begin(), sequence.end(), 0);
  // Any order suits a Kronecker product, and high digits at both ends make its accesses coalesce.
  if (kronecker) std::reverse(sequence.begin() + 1, sequence.end());
  if (link % 2 == 1) std::ranges::reverse(sequence);
  return sequence;
}

bool IsMadeComplex(const plan::Formula& formula, const plan::Term& term) {
  return term.kind == plan::Term::Kind::kApply && term.op == plan::Op::kCast &&
         IsComplex(term.dtype) && !IsComplex(formula.terms[term.args[0]].dtype);
}

// Whether threads can load their own elements. The cache serves short runs, unless each thread has
// whole cache lines to itself. It is slow with long lines of real values, which take as many turns
// for half the bytes.
bool LoadsDirectly(const TileLayout& layout, int64_t element_bytes) {
  if (layout.loads_strided || layout.radices.size() > 1) return true;
  const int64_t line_bytes = layout.length * element_bytes;
  return line_bytes % kUsualWidthBytes != 0 &&
         !(layout.loads_real && line_bytes > kUsualWidthBytes);
}

// Whether only part of each result is stored, as of a real transform.
bool KeepsPart(const plan::Formula& formula, int64_t element_bytes) {
  const plan::Store& store = formula.stores[0];
  return store.guard != plan::kNoTerm ||
         SizeOf(formula.operands[store.operand].dtype) < element_bytes;
}

// Whether threads can store their own results, which come in runs of `run` elements. Where only
// part of each is kept, staging costs the same and saves less.
bool StoresDirectly(const plan::Formula& formula, const TileLayout& layout, int64_t element_bytes,
                    int run) {
  const int least_bytes = KeepsPart(formula, element_bytes) ? kSectorBytes : kLeastRunBytes;
  return layout.stores_strided || run * element_bytes >= least_bytes;
}

void ChooseStages(const plan::FusedTransform& transform, int64_t element_bytes,
                  TileLayout& layout) {
  const bool kronecker = !transform.radices.empty();
  const int links = static_cast<int>(transform.links.size());
  std::vector<TileStage>& stages = layout.stages;
  for (int link = 0; link <= links; ++link) {
    const DigitOrder order =
        kronecker || link % 2 == 0 ? DigitOrder::kNatural : DigitOrder::kReversed;
    const std::vector<int> sequence =
        link < links ? DigitSequence(layout, kronecker, link) : std::vector<int>();
    const int digit = link == 0 ? sequence[0] : stages.back().digit.value();
    const bool costly =
        CostOf(transform.formula, link < links ? std::vector{transform.links[link].input}
                                               : TermsStored(transform.formula)) > kMostInlineCost;
    const bool direct = link == links ? StoresDirectly(transform.formula, layout, element_bytes,
                                                       layout.WeightOf(digit, order))
                                      : link > 0 || LoadsDirectly(layout, element_bytes);
    if (costly || !direct) {
      stages.push_back({.is_costly = costly});
    } else if (link == 0) {
      stages.push_back({digit});
    }
    stages.back().order = order;
    stages.back().actions.push_back({Action::Kind::kHook, link});
    for (const int next : sequence) {
      if (stages.back().digit != next) stages.push_back({next});
      stages.back().actions.push_back({Action::Kind::kButterfly, link});
    }
  }
  for (TileStage& stage : stages) stage.across_lines = layout.loads_strided;
  stages.back().across_lines = layout.stores_strided;
}

// Whether the largest array that the first link reads is contiguous along its lines. Of arrays of
// one size, all must be.
bool LoadsAlongLines(const plan::FusedTransform& transform, const plan::Plan& plan) {
  const plan::Formula& formula = transform.formula;
  const std::vector<bool> needed = TermsNeededBy(formula.terms, {transform.links[0].input});
  std::pair<int64_t, bool> largest = {0, true};  // Its bytes, and whether it is strided.
  for (size_t id = 0; id < needed.size(); ++id) {
    const plan::Term& term = formula.terms[id];
    if (!needed[id] || term.kind != plan::Term::Kind::kLoad) continue;
    largest = std::max(largest, {plan.buffers[formula.operands[term.slot].buffer].bytes,
                                 StrideAlong(formula, term, transform.axis) != 1});
  }
  return !largest.second;
}

// How many elements a sector of the result can reach into the next tile, if such sectors are not in
// the cache; else 0. Storing to part of one is slow.
int SectorReach(const plan::FusedTransform& transform) {
  const plan::Formula& formula = transform.formula;
  const plan::Shape& domain = transform.domain;
  const plan::Operand& target = formula.operands[formula.stores[0].operand];
  const int64_t row_bytes =
      plan::ElementCount({domain.begin() + transform.axis + 1, domain.end()}) *
      SizeOf(target.dtype);
  const bool in_place = std::ranges::any_of(formula.terms, [&](const plan::Term& term) {
    return term.kind == plan::Term::Kind::kLoad &&
           formula.operands[term.slot].buffer == target.buffer;
  });
  const bool splits = row_bytes > kUsualWidthBytes && !in_place &&
                      plan::ElementCount(domain) >= kLeastUncachedElements;
  const int64_t reach_bytes = kSectorBytes - std::gcd(row_bytes, kSectorBytes);
  return splits ? static_cast<int>(reach_bytes / SizeOf(target.dtype)) : 0;
}

// Small tiles let several blocks share a multiprocessor, so that one's arithmetic hides another's
// loads. Strided ones must also be wide enough for memory to deliver at full speed.
int ChooseLines(const TileLayout& layout, int64_t element_bytes, int64_t tile_bytes) {
  const int64_t line_bytes = layout.length * element_bytes;
  int64_t lines = std::bit_floor<uint64_t>(std::max<int64_t>(
      1, (layout.stores_strided ? kStridedTileBytes : kContiguousTileBytes) / line_bytes));
  if (!layout.stores_strided) return static_cast<int>(lines);
  lines = std::max(lines, kUsualWidthBytes / element_bytes);
  while (lines * element_bytes > kLeastWidthBytes && lines * line_bytes > kLargeTileBytes)
    lines /= 2;
  while (lines * line_bytes > tile_bytes) lines /= 2;
  return static_cast<int>(lines);
}

// Widens the tile until at most a third of its lines, and if it can an eighth, are computed twice.
// Half will do for a tile that has much to store, and would have hardly a whole sector.
void ChooseOverlap(const plan::FusedTransform& transform, int64_t element_bytes, int64_t tile_bytes,
                   TileLayout& layout) {
  const int overlap = SectorReach(transform);
  if (overlap == 0) return;
  const auto step = static_cast<int>(std::bit_ceil<unsigned>(overlap));
  std::vector<int> widths = {8 * step, 4 * step, 3 * step};
  if (2 * overlap > layout.lines && !KeepsPart(transform.formula, element_bytes)) {
    widths.push_back(2 * overlap);
  }
  for (const int width : widths) {
    const int lines = std::max(layout.lines, width);
    if (lines * layout.length * element_bytes > tile_bytes) continue;
    layout.lines = lines;
    layout.overlap = overlap;
    return;
  }
}

// The elements that the busiest of a block's threads works through.
int ElementsInTurn(const TileLayout& layout, int threads) {
  int64_t elements = 0;
  for (const int radix : layout.radices) {
    elements += plan::CeilDivide(layout.lines * layout.length / radix, threads) * radix;
  }
  return static_cast<int>(elements);
}

void ChooseThreads(int64_t element_bytes, int64_t shared_bytes, bool waits_on_memory,
                   TileLayout& layout) {
  const int radix = *std::ranges::max_element(layout.radices);
  const int butterflies = layout.lines * layout.length / radix;
  layout.held = std::max<int>(radix, kLeastHeldBytes / std::max<int64_t>(element_bytes, 8));
  // Held elements, half as many again for the work in progress, and twiddles and addresses.
  const int words = static_cast<int>(element_bytes) / 4;
  const int registers = std::min(255, layout.held / radix * radix * words * 3 / 2 +
                                          (words > 2 ? kSpareDoubleRegisters : kSpareRegisters));
  // Each quarter of a multiprocessor has its own registers, and holds whole warps.
  const int resident = kRegisterFile / 4 / (registers * kWarp) * 4 * kWarp;
  const int64_t by_memory = shared_bytes / std::max<int64_t>(1, layout.cells * element_bytes);
  const int most = std::min(by_memory > 1 ? kMostThreads : 2 * kMostThreads, resident);
  const int64_t rounds =
      std::max<int64_t>(plan::CeilDivide(butterflies, most), layout.held / radix);
  const auto blocks_of = [&](int threads) {
    return static_cast<int>(
        std::clamp<int64_t>(std::min<int64_t>(by_memory, resident / threads), 1, 16));
  };
  const auto time_with = [&](int threads) {
    return ElementsInTurn(layout, threads) / static_cast<double>(blocks_of(threads));
  };
  const auto threads_for = [&](int64_t count) {
    return static_cast<int>(plan::RoundUp(plan::CeilDivide(butterflies, count), kWarp));
  };
  const auto consider = [&](int threads) {
    if (threads <= most && time_with(threads) < 0.85 * time_with(layout.threads))
      layout.threads = threads;
  };
  layout.threads = threads_for(rounds);
  // With a round more, the registers may have room for a second block.
  if (!waits_on_memory && blocks_of(layout.threads) == 1) consider(threads_for(rounds + 1));
  // A warp more may spare the stages of a smaller radix a round in which most threads idle.
  consider(layout.threads + kWarp);
  layout.blocks_per_multiprocessor = blocks_of(layout.threads);
}

}  // namespace

plan::FusionRules RulesFor(int64_t shared_bytes) {
  // The last eighth is for padding.
  return {.simple_transforms_only = true, .tile_bytes = shared_bytes / 8 * 7};
}

int TileLayout::WeightOf(int digit, DigitOrder order) const {
  const absl::Span<const int> all = radices;
  return static_cast<int>(
      Product(order == DigitOrder::kNatural ? all.subspan(digit + 1) : all.first(digit)));
}

std::vector<int> TileLayout::CountingDigits(const TileStage& stage) const {
  std::vector<int> digits;
  for (int digit = 0; digit < std::ssize(radices); ++digit) {
    if (digit != stage.digit) digits.push_back(digit);
  }
  if (stage.order == DigitOrder::kNatural) std::ranges::reverse(digits);
  return digits;
}

TileLayout ChooseTileLayout(const plan::FusedTransform& transform, const plan::Plan& plan,
                            int64_t shared_bytes) {
  const plan::Formula& formula = transform.formula;
  const plan::Term& input = formula.terms[transform.links[0].input];
  const int64_t element_bytes = SizeOf(input.dtype);
  const int64_t length = transform.domain[transform.axis];
  TileLayout layout = {.length = static_cast<int>(length),
                       .stored = static_cast<int>(EndOfStores(formula, transform.axis, length)),
                       .loads_real = IsMadeComplex(formula, input),
                       .stores_strided = transform.axis + 1 < std::ssize(transform.domain)};
  layout.loads_strided = layout.stores_strided && !LoadsAlongLines(transform, plan);
  int largest = element_bytes > 8 ? kLargestDoubleRadix : kLargestRadix;
  if (!layout.stores_strided && layout.length <= largest) largest = kLongestLoneLine;
  layout.factors = transform.radices.empty() ? DftDigits(layout.length, largest)
                                             : KroneckerDigits(transform.radices, largest);
  for (const plan::Radices& digit : layout.factors)
    layout.radices.push_back(static_cast<int>(Product(digit)));
  const int64_t tile_bytes = RulesFor(shared_bytes).tile_bytes;
  layout.lines = ChooseLines(layout, element_bytes, tile_bytes);
  // With more links, arithmetic is the limit.
  const bool waits_on_memory = layout.stores_strided && transform.links.size() == 1;
  if (waits_on_memory) {
    ChooseOverlap(transform, element_bytes, tile_bytes, layout);
    layout.loads_whole_lines =
        layout.loads_strided && layout.lines * element_bytes < kUsualWidthBytes;
  }
  ChooseStages(transform, element_bytes, layout);
  ChoosePitches(element_bytes, shared_bytes, layout);
  ChooseThreads(element_bytes, shared_bytes, waits_on_memory, layout);
  return layout;
}

}  // namespace phasor::cuda
