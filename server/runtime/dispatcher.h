#ifndef PHASOR_RUNTIME_DISPATCHER_H_
#define PHASOR_RUNTIME_DISPATCHER_H_

#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "runtime/batch_queue.h"
#include "runtime/plan_cache.h"
#include "runtime/task.h"

namespace phasor::runtime {

// The scheduler's policy: which tasks wait for a plan, and which get the next free stream. Brief
// and lengthy tasks queue apart, and one stream is kept for the brief. Owns no thread and reads no
// clock. Not thread-safe. Tasks that it gives up on go into `failed`, with their status set.
class Dispatcher {
 public:
  // Holds a stream unless its batch is empty.
  struct Work {
    Batch batch;
    bool lengthy = false;

    bool empty() const { return batch.tasks.empty(); }
  };

  // Requires streams >= 2.
  Dispatcher(int streams, PlanCache plans) : streams_(streams), plans_(std::move(plans)) {}

  // Takes a new task, with its key and the need of its arrays.
  void Admit(TaskPtr task, Tasks& failed);

  // Takes back a task that has more rounds to run.
  void Resume(TaskPtr task) { lengthy_.Push(std::move(task)); }

  // Ends the order for the recipe of `key`. Returns the recipes that made way for it.
  PlanCache::Recipes Deliver(const std::string& key,
                             const absl::StatusOr<std::shared_ptr<Recipe>>& recipe, Tasks& failed);

  // The next work for a free stream, if there are both.
  Work Take(TimePoint now, Tasks& failed);

  // The same, but only brief work, and only while no other brief work is running.
  Work TakeIfIdle(TimePoint now, Tasks& failed);

  // Frees the stream that `work` held.
  void Release(const Work& work) { --(work.lengthy ? running_lengthy_ : running_brief_); }

  // Whether Take is worth trying. It can still find that every task waits for memory.
  bool has_work() const;

  // Fails each waiting task for which `verdict` is an error.
  void Sweep(absl::FunctionRef<absl::Status(const Task&)> verdict, Tasks& failed);

  int waiting() const { return brief_.size() + lengthy_.size() + plans_.waiting(); }
  int running() const { return running_brief_ + running_lengthy_; }

  PlanCache& plans() { return plans_; }
  const PlanCache& plans() const { return plans_; }

 private:
  void Enqueue(TaskPtr task, std::shared_ptr<Recipe> recipe, Tasks& failed);
  Work TakeFrom(BatchQueue& queue, TimePoint now, Tasks& failed);
  bool lengthy_may_start() const { return running_lengthy_ < streams_ - 1; }

  const int streams_;
  PlanCache plans_;
  BatchQueue brief_;
  BatchQueue lengthy_;
  int running_brief_ = 0;
  int running_lengthy_ = 0;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_DISPATCHER_H_
