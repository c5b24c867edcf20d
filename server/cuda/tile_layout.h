#ifndef PHASOR_CUDA_TILE_LAYOUT_H_
#define PHASOR_CUDA_TILE_LAYOUT_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "plan/fusion_rules.h"
#include "plan/plan.h"

namespace phasor::cuda {

// The rules of a GPU whose blocks may have `shared_bytes` of shared memory.
plan::FusionRules RulesFor(int64_t shared_bytes);

// How an element's index along its line follows from the digits of its cell. A DFT in place takes
// one order to the other, so a link that starts in reversed order runs its stages backwards.
enum class DigitOrder : uint8_t { kNatural, kReversed };

// What a thread does between two barriers, to the elements that differ in one digit.
struct TileStage {
  struct Action {
    enum class Kind : uint8_t {
      kHook,       // Computes the input of `link`, or for the link after the last, stores.
      kButterfly,  // Of `link`, with its twiddles.
    };
    Kind kind;
    int link;
  };

  std::optional<int> digit;  // Without one, it takes single elements.
  DigitOrder order = DigitOrder::kNatural;
  std::vector<Action> actions;
  bool is_costly = false;
  bool across_lines = false;  // Whether neighbouring threads take neighbouring lines.
};

// How a block holds and works through its lines of a FusedTransform.
struct TileLayout {
  int length = 1;
  int stored = 1;           // A line's results after so many are dropped, as of a real transform.
  bool loads_real = false;  // Whether the first link's input is a real value, made complex.
  // Whether a line's elements are apart in memory, where they are loaded and where they are stored.
  bool loads_strided = false;
  bool stores_strided = false;
  int lines = 1;
  // The last lines, which the next tile computes too, so that each can store whole sectors.
  int overlap = 0;
  bool loads_whole_lines = false;  // Of the cache, since its neighbours will want the rest.
  int threads = 32;
  int held = 1;  // The most elements that a thread has in registers.
  int blocks_per_multiprocessor = 1;

  // The line's digits, most significant first. A digit of a Kronecker product may join several.
  plan::Radices radices;
  std::vector<plan::Radices> factors;
  std::vector<TileStage> stages;

  // An element's cell in shared memory is lane * lane_pitch + the sum of digit * pitch.
  std::vector<int> pitches;
  int lane_pitch = 1;
  int cells = 0;

  int RadixOf(const TileStage& stage) const { return stage.digit ? radices[*stage.digit] : 1; }

  // The digit's weight in an element's index.
  int WeightOf(int digit, DigitOrder order) const;

  // The digits that number a stage's butterflies within a line, fastest first.
  std::vector<int> CountingDigits(const TileStage& stage) const;
};

TileLayout ChooseTileLayout(const plan::FusedTransform& transform, const plan::Plan& plan,
                            int64_t shared_bytes);

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_TILE_LAYOUT_H_
