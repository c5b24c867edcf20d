#include "runtime/dispatcher.h"

#include <utility>

namespace phasor::runtime {
namespace {

// The host copies about this much in a millisecond.
constexpr int64_t kBriefHostBytes = 8 * kMiB;

}  // namespace

void Dispatcher::Admit(TaskPtr task, Tasks& failed) {
  if (std::shared_ptr<Recipe> recipe = plans_.Find(task->key)) {
    Enqueue(std::move(task), std::move(recipe), failed);
  } else if (task->status = plans_.Await(task); !task->status.ok()) {
    failed.push_back(std::move(task));
  }
}

void Dispatcher::Enqueue(TaskPtr task, std::shared_ptr<Recipe> recipe, Tasks& failed) {
  task->need.running += recipe->Choose(1)->workspace_bytes();
  task->status = task->account->CheckFits(task->need);
  const bool lengthy =
      !recipe->small() && (recipe->lengthy() || HostBytes(*task) > kBriefHostBytes);
  task->recipe = std::move(recipe);
  if (task->status.ok()) {
    (lengthy ? lengthy_ : brief_).Push(std::move(task));
  } else {
    failed.push_back(std::move(task));
  }
}

PlanCache::Recipes Dispatcher::Deliver(const std::string& key,
                                       const absl::StatusOr<std::shared_ptr<Recipe>>& recipe,
                                       Tasks& failed) {
  for (TaskPtr& task : plans_.TakeWaiting(key)) {
    if (recipe.ok()) {
      Enqueue(std::move(task), *recipe, failed);
    } else {
      task->status = recipe.status();
      failed.push_back(std::move(task));
    }
  }
  return recipe.ok() ? plans_.Insert(key, *recipe) : PlanCache::Recipes();
}

Dispatcher::Work Dispatcher::Take(TimePoint now, Tasks& failed) {
  Work work;
  if (running() == streams_) return work;
  // Brief work goes first, but a flood of it must leave lengthy work a stream too.
  const bool lengthy_first = running_lengthy_ == 0;
  if (lengthy_first) work = TakeFrom(lengthy_, now, failed);
  if (work.empty()) work = TakeFrom(brief_, now, failed);
  if (work.empty() && !lengthy_first && lengthy_may_start()) work = TakeFrom(lengthy_, now, failed);
  return work;
}

Dispatcher::Work Dispatcher::TakeIfIdle(TimePoint now, Tasks& failed) {
  return running_brief_ == 0 ? TakeFrom(brief_, now, failed) : Work();
}

Dispatcher::Work Dispatcher::TakeFrom(BatchQueue& queue, TimePoint now, Tasks& failed) {
  Work work = {.batch = queue.Pop(now, failed), .lengthy = &queue == &lengthy_};
  if (work.empty()) return work;
  ++(work.lengthy ? running_lengthy_ : running_brief_);
  plans_.Wish(work.batch.tasks.front()->recipe, work.batch.candidates);
  return work;
}

bool Dispatcher::has_work() const {
  return running() < streams_ && (!brief_.empty() || (!lengthy_.empty() && lengthy_may_start()));
}

void Dispatcher::Sweep(absl::FunctionRef<absl::Status(const Task&)> verdict, Tasks& failed) {
  const auto leaves = [&](Task& task) {
    task.status = verdict(task);
    return !task.status.ok();
  };
  plans_.RemoveIf(leaves, failed);
  brief_.RemoveIf(leaves, failed);
  lengthy_.RemoveIf(leaves, failed);
}

}  // namespace phasor::runtime
