#ifndef PHASOR_RUNTIME_RECIPE_H_
#define PHASOR_RUNTIME_RECIPE_H_

#include <cstdint>
#include <map>
#include <memory>

#include "device/device.h"
#include "plan/graph.h"
#include "runtime/limits.h"

namespace phasor::runtime {

using ExecutablePtr = std::shared_ptr<const device::Executable>;

// The pinned memory that a stream has for a batch of small tasks.
inline constexpr int64_t kStagingBytes = 4 * kMiB;

// How to run the tasks of one key: their plan, and an executable for each of the batch sizes that
// have been needed. Those are powers of two. The accessors are thread-safe; the rest is not.
class Recipe {
 public:
  // `single` runs one task of `plan`, which was made from `graph`.
  Recipe(const plan::Graph& graph, std::shared_ptr<const plan::Plan> plan, ExecutablePtr single,
         const device::Device::Properties& device, int max_batch);

  const std::shared_ptr<const plan::Plan>& plan() const { return plan_; }

  // Of all steps, for one task and one round.
  int64_t work() const { return work_; }

  // Whether tasks are small enough to go through a stream's staging memory, and so to share it.
  bool small() const { return small_; }

  // The most tasks in a batch.
  int max_seats() const { return max_seats_; }

  // Whether the device has over a millisecond of work for one task.
  bool lengthy() const { return lengthy_; }

  // The best of the ready executables for this many waiting tasks. It may seat fewer, or more.
  const ExecutablePtr& Choose(int waiting) const;

  // The batch size that would suit them best, or 0 if it has been asked for before.
  int TakeWish(int waiting);

  void Add(ExecutablePtr executable);

 private:
  int IdealSeats(int waiting) const;

  std::shared_ptr<const plan::Plan> plan_;
  int64_t work_ = 0;
  bool small_ = false;
  bool lengthy_ = false;
  bool pads_;  // Whether empty seats cost less than another launch.
  int max_seats_ = 1;
  int wished_ = 1;  // The sum of the sizes that have been asked for.
  std::map<int, ExecutablePtr> executables_;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_RECIPE_H_
