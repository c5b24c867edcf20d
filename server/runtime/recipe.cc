#include "runtime/recipe.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

#include "runtime/batch_layout.h"

namespace phasor::runtime {
namespace {

// Past these, a task keeps a stream busy enough by itself.
constexpr int64_t kSmallTaskBytes = 512 * kKiB;
constexpr int64_t kSmallWorkspaceBytes = 2 * kMiB;

}  // namespace

Recipe::Recipe(const plan::Graph& graph, std::shared_ptr<const plan::Plan> plan,
               ExecutablePtr single, const device::Device::Properties& device, int max_batch)
    : plan_(std::move(plan)), pads_(!device.is_host) {
  for (const plan::Step& step : plan_->steps) work_ += step.work;
  lengthy_ = graph.rounds() || work_ > device.work_per_ms;
  const int64_t bytes = BatchLayout(graph, 1).bytes;
  small_ = !lengthy_ && bytes <= kSmallTaskBytes && plan_->workspace_bytes <= kSmallWorkspaceBytes;
  if (small_) {
    const auto seats = std::min<int64_t>({max_batch, kStagingBytes / std::max<int64_t>(bytes, 1),
                                          device.work_per_ms / std::max<int64_t>(work_, 1)});
    max_seats_ = static_cast<int>(std::bit_floor<uint64_t>(std::max<int64_t>(seats, 1)));
  }
  Add(std::move(single));
}

int Recipe::IdealSeats(int waiting) const {
  const auto count = static_cast<unsigned>(std::min(waiting, max_seats_));
  return static_cast<int>(pads_ ? std::bit_ceil(count) : std::bit_floor(count));
}

const ExecutablePtr& Recipe::Choose(int waiting) const {
  const int ideal = IdealSeats(waiting);
  const auto larger = executables_.upper_bound(ideal);
  const auto& [seats, no_larger] = *std::prev(larger);
  return seats < ideal && pads_ && larger != executables_.end() ? larger->second : no_larger;
}

int Recipe::TakeWish(int waiting) {
  const int seats = IdealSeats(waiting);
  if ((wished_ & seats) != 0) return 0;
  wished_ |= seats;
  return seats;
}

void Recipe::Add(ExecutablePtr executable) {
  const int seats = executable->tasks();
  executables_[seats] = std::move(executable);
}

}  // namespace phasor::runtime
