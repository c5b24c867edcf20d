#ifndef PHASOR_RUNTIME_BATCH_QUEUE_H_
#define PHASOR_RUNTIME_BATCH_QUEUE_H_

#include <cstdint>
#include <deque>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "runtime/recipe.h"
#include "runtime/task.h"

namespace phasor::runtime {

// Tasks that share a launch. Each has its memory reserved.
struct Batch {
  Tasks tasks;
  ExecutablePtr executable;  // Has a seat for each.
  int candidates = 0;        // How many could have shared it, given the seats.
};

// Decides which waiting tasks run next. Accounts take turns, and each one's oldest task goes
// first. Owns no thread and reads no clock, so every decision can be replayed in a test. Not
// thread-safe.
class BatchQueue {
 public:
  // Requires a task with its recipe and its need.
  void Push(TaskPtr task);

  // Removes the first task that memory can be reserved for, and others with its recipe. Never
  // waits for a batch to fill. Those met on the way that are unwanted or can no longer fit go into
  // `failed`, with their status set. The batch is empty if no task can run.
  [[nodiscard]] Batch Pop(TimePoint now, Tasks& failed);

  // Moves each task that `leaves` picks into `gone`.
  void RemoveIf(absl::FunctionRef<bool(Task&)> leaves, Tasks& gone);

  int size() const { return static_cast<int>(waiting_.size()); }
  bool empty() const { return waiting_.empty(); }

 private:
  struct Entry {
    int64_t turn;
    const Recipe* recipe;  // The task's, at hand for scans.
    TaskPtr task;          // Null once it has been taken.
  };

  // Moves the entry's task into `seated` or `failed`, or leaves it to wait for memory.
  static void Seat(Entry& entry, TimePoint now, Tasks& seated, Tasks& failed);

  // These return the index after the last entry that they looked at.
  size_t SeatFirst(TimePoint now, Batch& batch, Tasks& failed);
  size_t SeatOthers(size_t start, TimePoint now, Batch& batch, Tasks& failed);

  // Removes the taken entries before `end`.
  void CloseGaps(size_t end);

  std::deque<Entry> waiting_;  // By turn.
  int64_t turn_ = 0;           // That of the last task to lead a batch.
  absl::flat_hash_map<const Account*, int64_t> last_turns_;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_BATCH_QUEUE_H_
