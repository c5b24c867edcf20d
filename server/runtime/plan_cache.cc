#include "runtime/plan_cache.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace phasor::runtime {
namespace {

constexpr size_t kMaxWishes = 16;
constexpr int64_t kStepsPerCacheUnit = 32;

}  // namespace

std::shared_ptr<Recipe> PlanCache::Find(const std::string& key) {
  const std::shared_ptr<Recipe>* found = recipes_.Find(key);
  ++(found != nullptr ? counts_.hits : counts_.misses);
  return found != nullptr ? *found : nullptr;
}

absl::Status PlanCache::Await(const TaskPtr& task) {
  auto found = pending_.find(task->key);
  if (found == pending_.end()) {
    std::optional<Reservation> seat = task->account->TryTake(&Usage::new_plans);
    if (!seat) {
      return absl::UnavailableError(
          "too many calls of new shapes or formulas are waiting to be compiled; try again, or "
          "raise phasord's --max-new-plans");
    }
    found = pending_.emplace(task->key, Pending{.seat = *std::move(seat)}).first;
    unstarted_.push_back(task->key);
  }
  found->second.tasks.push_back(task);
  ++waiting_;
  return absl::OkStatus();
}

void PlanCache::Wish(const std::shared_ptr<Recipe>& recipe, int waiting) {
  if (wishes_.size() >= kMaxWishes) return;
  if (const int seats = recipe->TakeWish(waiting); seats > 0) {
    wishes_.push_back({.recipe = recipe, .seats = seats});
  }
}

std::optional<PlanCache::Order> PlanCache::TakeOrder() {
  if (!unstarted_.empty()) {
    const auto next = std::ranges::min_element(unstarted_, {}, [&](const std::string& key) {
      return pending_.at(key).tasks.front()->account->usage().new_plans.used();
    });
    Order order = {.example = pending_.at(*next).tasks.front()};
    unstarted_.erase(next);
    return order;
  }
  if (wishes_.empty()) return std::nullopt;
  Order order = std::move(wishes_.front());
  wishes_.pop_front();
  return order;
}

Tasks PlanCache::TakeWaiting(const std::string& key) {
  Tasks tasks = std::move(pending_.extract(key).mapped().tasks);
  waiting_ -= static_cast<int>(tasks.size());
  return tasks;
}

PlanCache::Recipes PlanCache::Insert(const std::string& key, std::shared_ptr<Recipe> recipe) {
  // Each batch size may come to have tables of its own.
  const int64_t tables =
      recipe->Choose(1)->table_bytes() * std::bit_width<unsigned>(recipe->max_seats());
  if (tables > table_bytes_) return {};
  const int64_t weight = std::max(
      1 + std::ssize(recipe->plan()->steps) / kStepsPerCacheUnit + std::ssize(key) / (64 * kKiB),
      plan::CeilDivide(tables, plan::CeilDivide(table_bytes_, capacity_)));
  return recipes_.Insert(key, std::move(recipe), weight);
}

void PlanCache::RemoveIf(absl::FunctionRef<bool(Task&)> leaves, Tasks& gone) {
  for (auto& [key, pending] : pending_) {
    waiting_ -= static_cast<int>(std::erase_if(pending.tasks, [&](const TaskPtr& task) {
      if (!leaves(*task)) return false;
      gone.push_back(task);
      return true;
    }));
  }
  std::erase_if(unstarted_, [&](const std::string& key) {
    return pending_.at(key).tasks.empty() && pending_.erase(key) > 0;
  });
}

}  // namespace phasor::runtime
