#include "cuda/tile_padding.h"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

namespace phasor::cuda {
namespace {

constexpr int kBankRowBytes = 128;

// paddings[d] is added after each run of digit d, so paddings[0] comes after each line.
void SetPitches(const std::vector<int>& paddings, TileLayout& layout) {
  const int unit = layout.loads_strided ? layout.lines : 1;
  int pitch = 1;
  layout.pitches.resize(layout.radices.size());
  for (int digit = static_cast<int>(layout.radices.size()) - 1; digit >= 0; --digit) {
    layout.pitches[digit] = pitch * unit;
    pitch = pitch * layout.radices[digit] + paddings[digit];
  }
  layout.lane_pitch = layout.loads_strided ? 1 : pitch;
  layout.cells = pitch * layout.lines;
}

// The turns that shared memory takes to serve the first few warps of each stage.
int CountTurns(const TileLayout& layout, int banks) {
  constexpr int kSampledThreads = 128;
  int turns = 0;
  for (const TileStage& stage : layout.stages) {
    const std::vector<int> digits = layout.CountingDigits(stage);
    const int per_line = layout.length / layout.RadixOf(stage);
    const int items = std::min(kSampledThreads, per_line * layout.lines);
    for (int first = 0; first < items; first += banks) {
      std::array<int, 32> hits = {};
      for (int item = first; item < std::min(first + banks, items); ++item) {
        int cell = (stage.across_lines ? item % layout.lines : item / per_line) * layout.lane_pitch;
        int number = stage.across_lines ? item / layout.lines : item % per_line;
        for (const int digit : digits) {
          cell += number % layout.radices[digit] * layout.pitches[digit];
          number /= layout.radices[digit];
        }
        ++hits[cell % banks];
      }
      turns += *std::ranges::max_element(hits);
    }
  }
  return turns;
}

}  // namespace

void ChoosePitches(int64_t element_bytes, int64_t shared_bytes, TileLayout& layout) {
  const int banks = static_cast<int>(kBankRowBytes / element_bytes);
  const int choices = layout.loads_strided ? std::max(1, banks / layout.lines) : banks;
  const int64_t most_cells = std::min<int64_t>(shared_bytes / element_bytes,
                                               int64_t{layout.lines} * layout.length * 3 / 2);
  std::vector<int> best(layout.radices.size());
  int fewest_turns = std::numeric_limits<int>::max();
  // One padding at a time, twice over, finds what a full search would in nearly all cases.
  for (size_t sweep = 0; sweep < 2 * best.size(); ++sweep) {
    std::vector<int> paddings = best;
    int& padding = paddings[best.size() - 1 - sweep % best.size()];
    for (padding = 0; padding < choices; ++padding) {
      SetPitches(paddings, layout);
      if (layout.cells > most_cells) break;
      if (const int turns = CountTurns(layout, banks); turns < fewest_turns) {
        fewest_turns = turns;
        best = paddings;
      }
    }
  }
  SetPitches(best, layout);
  if (layout.stages.size() == 1) layout.cells = 0;
}

}  // namespace phasor::cuda
