#include "runtime/batch_queue.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

namespace phasor::runtime {
namespace {

// How far past a batch's first task to look for others, so that a long queue costs no more.
constexpr size_t kSearchLength = 2048;

// Later tasks pass one that waits for memory, which could go on for ever. So in every other second
// of its wait it holds the large ones back, unless it waits only for its own account's calls.
bool HoldsOthersBack(const Task& task, TimePoint now) {
  return (now - task.arrival) / std::chrono::seconds(1) % 2 == 1 &&
         task.need.running + task.need.resident <= task.account->usage().memory.room();
}

}  // namespace

void BatchQueue::Push(TaskPtr task) {
  int64_t& turn = last_turns_[task->account];
  turn = std::max(turn, turn_) + 1;
  const bool is_last = waiting_.empty() || waiting_.back().turn <= turn;
  const auto place =
      is_last ? waiting_.end() : std::ranges::upper_bound(waiting_, turn, {}, &Entry::turn);
  const Recipe* recipe = task->recipe.get();
  waiting_.insert(place, {turn, recipe, std::move(task)});
}

Batch BatchQueue::Pop(TimePoint now, Tasks& failed) {
  Batch batch;
  size_t end = SeatFirst(now, batch, failed);
  if (!batch.tasks.empty()) end = SeatOthers(end, now, batch, failed);
  CloseGaps(end);
  return batch;
}

void BatchQueue::Seat(Entry& entry, TimePoint now, Tasks& seated, Tasks& failed) {
  Task& task = *entry.task;
  task.status = CheckWanted(task, now);
  if (task.status.ok() && task.job == nullptr) {
    if (std::optional<Grant> grant = task.account->TryReserve(task.need)) {
      task.memory = *std::move(grant);
      task.timing.queue = now - task.arrival;
    } else if (task.status = task.account->CheckFits(task.need); task.status.ok()) {
      return;
    }
  }
  (task.status.ok() ? seated : failed).push_back(std::move(entry.task));
}

size_t BatchQueue::SeatFirst(TimePoint now, Batch& batch, Tasks& failed) {
  bool held_back = false;
  size_t i = 0;
  for (; i < waiting_.size() && batch.tasks.empty(); ++i) {
    Entry& entry = waiting_[i];
    if (held_back && !entry.recipe->small() && entry.task->job == nullptr) continue;
    Seat(entry, now, batch.tasks, failed);
    if (entry.task != nullptr) held_back |= HoldsOthersBack(*entry.task, now);
    if (!batch.tasks.empty()) turn_ = std::max(turn_, entry.turn);
  }
  return i;
}

size_t BatchQueue::SeatOthers(size_t start, TimePoint now, Batch& batch, Tasks& failed) {
  const Recipe& recipe = *batch.tasks.front()->recipe;
  const size_t limit = std::min(waiting_.size(), start + kSearchLength);
  batch.candidates = 1;
  for (size_t i = start; i < limit && batch.candidates < recipe.max_seats(); ++i) {
    if (waiting_[i].recipe == &recipe) ++batch.candidates;
  }
  batch.executable = recipe.Choose(batch.candidates);
  const size_t seats = batch.executable->tasks();
  batch.tasks.reserve(seats);
  size_t i = start;
  for (; i < limit && batch.tasks.size() < seats; ++i) {
    if (waiting_[i].recipe == &recipe) Seat(waiting_[i], now, batch.tasks, failed);
  }
  return i;
}

void BatchQueue::CloseGaps(size_t end) {
  // Backwards, so that the entries after `end` stay where they are.
  const auto first_kept =
      std::remove_if(std::make_reverse_iterator(waiting_.begin() + static_cast<ptrdiff_t>(end)),
                     waiting_.rend(), [](const Entry& entry) { return entry.task == nullptr; });
  waiting_.erase(waiting_.begin(), first_kept.base());
}

void BatchQueue::RemoveIf(absl::FunctionRef<bool(Task&)> leaves, Tasks& gone) {
  for (Entry& entry : waiting_) {
    if (leaves(*entry.task)) gone.push_back(std::move(entry.task));
  }
  CloseGaps(waiting_.size());
}

}  // namespace phasor::runtime
