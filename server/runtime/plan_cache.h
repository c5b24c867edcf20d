#ifndef PHASOR_RUNTIME_PLAN_CACHE_H_
#define PHASOR_RUNTIME_PLAN_CACHE_H_

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "device/lru_cache.h"
#include "runtime/recipe.h"
#include "runtime/task.h"

namespace phasor::runtime {

// Recipes by key, the tasks that wait for one, and what is to be compiled next. Compiles nothing
// itself, owns no thread and reads no clock. Not thread-safe.
class PlanCache {
 public:
  using Recipes = std::vector<std::shared_ptr<Recipe>>;

  // Either a new recipe for `example`, or an executable with more `seats` for `recipe`.
  struct Order {
    std::shared_ptr<const Task> example;
    std::shared_ptr<Recipe> recipe;
    int seats = 1;
  };

  // Holds `capacity` recipes of a few steps each, or fewer long ones, with tables of up to
  // `table_bytes` in all.
  PlanCache(int capacity, int64_t table_bytes)
      : capacity_(capacity), table_bytes_(table_bytes), recipes_(capacity) {}

  // The recipe for `key`, or null.
  std::shared_ptr<Recipe> Find(const std::string& key);

  // Keeps `task` until its recipe has been made. UNAVAILABLE if it would be one new plan too many.
  absl::Status Await(const TaskPtr& task);

  // Orders the executable that suits `waiting` tasks, unless enough are on order already.
  void Wish(const std::shared_ptr<Recipe>& recipe, int waiting);

  // New recipes come first, from the account that waits for the fewest.
  std::optional<Order> TakeOrder();
  bool has_orders() const { return !unstarted_.empty() || !wishes_.empty(); }

  // Ends the order for a new recipe, and returns the tasks that waited for it.
  Tasks TakeWaiting(const std::string& key);

  // Returns the recipes that made way, to be destroyed outside any lock. One whose tables can never
  // fit is not kept.
  Recipes Insert(const std::string& key, std::shared_ptr<Recipe> recipe);

  // Moves each waiting task that `leaves` picks into `gone`. What nobody waits for is not made.
  void RemoveIf(absl::FunctionRef<bool(Task&)> leaves, Tasks& gone);

  int waiting() const { return waiting_; }
  device::Device::CacheCounts counts() const { return counts_; }

 private:
  struct Pending {
    Tasks tasks;
    Reservation seat;
  };

  int capacity_;
  int64_t table_bytes_;
  device::LruCache<std::shared_ptr<Recipe>> recipes_;
  absl::flat_hash_map<std::string, Pending> pending_;
  std::deque<std::string> unstarted_;  // Keys of `pending_`, oldest first. Each has a task.
  std::deque<Order> wishes_;
  int waiting_ = 0;
  device::Device::CacheCounts counts_;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_PLAN_CACHE_H_
