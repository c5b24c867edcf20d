#include "runtime/scheduler.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "plan/fuse.h"
#include "runtime/job.h"
#include "runtime/small_batch.h"
#include "runtime/task_ends.h"

namespace phasor::runtime {
namespace {

constexpr int kCompileThreads = 4;

// How soon a waiting task hears of its deadline, its cancellation or freed memory.
constexpr std::chrono::milliseconds kSweepInterval(5);

// No step can be interrupted. Memory bounds the others, but what a reduction reads need never be
// stored.
absl::Status CheckReductions(const plan::Plan& plan, int64_t work_per_ms) {
  for (const plan::Step& step : plan.steps) {
    const int64_t seconds = step.work / work_per_ms / 1000;
    if (seconds > Limits::kReductionSeconds &&
        std::holds_alternative<plan::Reduce>(step.primitive)) {
      return absl::ResourceExhaustedError(absl::StrFormat(
          "a reduction would take about %d s, and the most is %d s; check for an unwanted "
          "broadcast, or reduce a part at a time",
          seconds, Limits::kReductionSeconds));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<Recipe>> MakeRecipe(device::Device& device, const Task& example,
                                                   const Limits& limits) {
  auto plan =
      std::make_shared<const plan::Plan>(plan::Fuse(example.graph, device.properties().rules));
  // Compiling a plan that no credential can run could take long, and memory of its own.
  if (plan->workspace_bytes > limits.quota_bytes) {
    PHASOR_RETURN_IF_ERROR(example.account->CheckFits({.running = plan->workspace_bytes}));
  }
  PHASOR_RETURN_IF_ERROR(CheckReductions(*plan, device.properties().work_per_ms));
  PHASOR_ASSIGN_OR_RETURN(ExecutablePtr single, device.Compile(plan, 1));
  return std::make_shared<Recipe>(example.graph, std::move(plan), std::move(single),
                                  device.properties(), limits.max_batch);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Scheduler>> Scheduler::Create(device::Device& device, Copier& copier,
                                                             const Limits& limits) {
  // Two lengthy tasks can always run at once, and one more stream is kept for brief ones.
  std::vector<Lane> lanes(std::max(device.properties().streams, 2) + 1);
  for (Lane& lane : lanes) {
    lane.device = &device;
    PHASOR_ASSIGN_OR_RETURN(lane.stream, device.CreateStream(device::Priority::kUrgent));
    PHASOR_ASSIGN_OR_RETURN(lane.lengthy_stream, device.CreateStream(device::Priority::kUsual));
    PHASOR_ASSIGN_OR_RETURN(lane.staging, device.AllocatePinned(kStagingBytes));
  }
  return std::unique_ptr<Scheduler>(new Scheduler(device, copier, limits, std::move(lanes)));
}

Scheduler::Scheduler(device::Device& device, Copier& copier, const Limits& limits,
                     std::vector<Lane> lanes)
    : device_(device),
      copier_(copier),
      limits_(limits),
      lanes_(std::move(lanes)),
      dispatcher_(streams(), {limits.cached_plans, limits.table_bytes()}) {
  for (Lane& lane : lanes_) idle_lanes_.push_back(&lane);
  // A thread gives up its lane before it answers its callers, and another then takes that lane.
  for (int i = 0; i < 2 * streams(); ++i) threads_.emplace_back([this] { WorkLoop(); });
  for (int i = 0; i < kCompileThreads; ++i) threads_.emplace_back([this] { CompileLoop(); });
  threads_.emplace_back([this] { SweepLoop(); });
}

Scheduler::~Scheduler() {
  Stop(absl::UnavailableError("the worker has stopped"));
  Join();
}

void Scheduler::Submit(Tasks tasks) {
  const TimePoint now = Clock::now();
  for (const TaskPtr& task : tasks) task->status = Register(*task, now);
  Tasks failed;
  Lock lock(mutex_);
  for (TaskPtr& task : tasks) {
    task->status.Update(stop_reason_);
    if (task->status.ok()) {
      dispatcher_.Admit(std::move(task), failed);
    } else {
      failed.push_back(std::move(task));
    }
  }
  Dispatcher::Work work = dispatcher_.TakeIfIdle(Clock::now(), failed);
  WakeThreads();
  Serve(std::move(work), std::move(failed), lock);
}

absl::Status Scheduler::Resume(TaskPtr task) {
  const Lock lock(mutex_);
  PHASOR_RETURN_IF_ERROR(stop_reason_);
  dispatcher_.Resume(std::move(task));
  WakeThreads();
  return absl::OkStatus();
}

void Scheduler::Stop(const absl::Status& reason) {
  Tasks failed;
  Lock lock(mutex_);
  if (stopped_) return;
  stop_reason_ = reason;
  stopped_ = true;
  dispatcher_.Sweep([&](const Task&) { return reason; }, failed);
  lock.unlock();
  wake_worker_.notify_all();
  wake_compiler_.notify_all();
  wake_sweeper_.notify_all();
  Conclude(std::move(failed));
}

void Scheduler::Join() { threads_.clear(); }

Scheduler::Stats Scheduler::stats() const {
  const Lock lock(mutex_);
  Stats stats = stats_;
  stats.waiting = dispatcher_.waiting();
  stats.running_batches = dispatcher_.running();
  stats.plans = dispatcher_.plans().counts();
  return stats;
}

void Scheduler::WakeThreads() {
  // One at a time: what arrives while it wakes joins its batch, and it wakes the next if need be.
  if (sleeping_workers_ > 0 && !worker_is_waking_ && dispatcher_.has_work()) {
    worker_is_waking_ = true;
    wake_worker_.notify_one();
  }
  if (dispatcher_.plans().has_orders()) wake_compiler_.notify_one();
  if (dispatcher_.waiting() > 0 && std::exchange(sweeper_sleeps_, false)) {
    wake_sweeper_.notify_one();
  }
}

void Scheduler::WorkLoop() {
  Lock lock(mutex_);
  while (!stopped_) {
    Tasks failed;
    Dispatcher::Work work = dispatcher_.Take(Clock::now(), failed);
    if (work.empty() && failed.empty()) {
      ++sleeping_workers_;
      wake_worker_.wait(lock);
      --sleeping_workers_;
      worker_is_waking_ = false;
      continue;
    }
    WakeThreads();
    Serve(std::move(work), std::move(failed), lock);
    lock.lock();
  }
}

void Scheduler::Serve(Dispatcher::Work work, Tasks failed, Lock& lock) {
  Lane* lane = nullptr;
  if (!work.empty()) {
    lane = idle_lanes_.back();
    idle_lanes_.pop_back();
  }
  lock.unlock();
  Conclude(std::move(failed));
  if (lane == nullptr) return;
  Run(*lane, work);

  lock.lock();
  idle_lanes_.push_back(lane);
  dispatcher_.Release(work);
  const TaskPtr first = work.batch.tasks.front();
  const bool goes_on = first->job != nullptr;
  if (!goes_on) Record(work.batch);
  WakeThreads();
  lock.unlock();

  if (goes_on && first->streamed) return std::shared_ptr(first->listener)->OnRound(first);
  if (goes_on) {
    const absl::Status resumed = Resume(first);
    if (resumed.ok()) return;
    first->status = resumed;
  }
  Conclude(std::move(work.batch.tasks));
}

void Scheduler::Run(Lane& lane, const Dispatcher::Work& work) {
  const Batch& batch = work.batch;
  Task& first = *batch.tasks.front();
  if (batch.executable->tasks() > 1 || (first.recipe->small() && !UsesResident(first))) {
    RunSmallBatch(lane, batch);
  } else {
    if (!first.job) first.job = std::make_shared<Job>(device_, copier_, first, batch.executable);
    first.status = first.job->RunRound(work.lengthy ? *lane.lengthy_stream : *lane.stream, [&] {
      return stopped_ ? stop_reason_ : CheckWanted(first, Clock::now());
    });
    if (!first.status.ok() || first.job->finished()) first.job = nullptr;
  }
  if (std::ranges::all_of(batch.tasks, [](const TaskPtr& task) { return task->status.ok(); })) {
    return;
  }
  if (const absl::Status health = device_.Health(); !health.ok()) {
    for (const TaskPtr& task : batch.tasks) task->status = health;
    Stop(health);
  }
}

void Scheduler::Record(const Batch& batch) {
  ++stats_.batches[std::bit_width(batch.tasks.size() - 1)];
  stats_.tasks += std::ssize(batch.tasks);
  for (const TaskPtr& task : batch.tasks) {
    stats_.time.queue += task->timing.queue;
    stats_.time.copy_in += task->timing.copy_in;
    stats_.time.compute += task->timing.compute;
    stats_.time.copy_out += task->timing.copy_out;
  }
}

void Scheduler::CompileLoop() {
  Lock lock(mutex_);
  while (!stopped_) {
    if (std::optional<PlanCache::Order> order = dispatcher_.plans().TakeOrder()) {
      WakeThreads();
      Compile(*std::move(order), lock);
      lock.lock();
    } else {
      wake_compiler_.wait(lock);
    }
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): so that it is freed outside the lock.
void Scheduler::Compile(PlanCache::Order order, Lock& lock) {
  lock.unlock();
  if (order.recipe != nullptr) {
    // If this fails, smaller batches still serve.
    auto executable = device_.Compile(order.recipe->plan(), order.seats);
    const std::lock_guard relock(mutex_);
    if (executable.ok()) order.recipe->Add(*std::move(executable));
    return;
  }
  const auto recipe = MakeRecipe(device_, *order.example, limits_);
  Tasks failed;
  lock.lock();
  const PlanCache::Recipes evicted = dispatcher_.Deliver(order.example->key, recipe, failed);
  WakeThreads();
  lock.unlock();
  Conclude(std::move(failed));
}

void Scheduler::SweepLoop() {
  Lock lock(mutex_);
  while (!stopped_) {
    sweeper_sleeps_ = dispatcher_.waiting() == 0;
    wake_sweeper_.wait(lock, [&] { return stopped_ || !sweeper_sleeps_; });
    wake_sweeper_.wait_for(lock, kSweepInterval);
    Tasks failed;
    dispatcher_.Sweep([now = Clock::now()](const Task& task) { return CheckWanted(task, now); },
                      failed);
    WakeThreads();
    lock.unlock();
    Conclude(std::move(failed));
    lock.lock();
  }
}

}  // namespace phasor::runtime
