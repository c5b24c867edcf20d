#ifndef PHASOR_RUNTIME_SCHEDULER_H_
#define PHASOR_RUNTIME_SCHEDULER_H_

#include <array>
#include <atomic>
#include <bit>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "device/device.h"
#include "runtime/copier.h"
#include "runtime/dispatcher.h"
#include "runtime/lane.h"
#include "runtime/limits.h"
#include "runtime/task.h"

namespace phasor::runtime {

// Runs tasks on a device's streams, as a Dispatcher decides, and compiles their plans on threads of
// its own. While nothing waits or runs, all of its threads sleep. Thread-safe.
//
// If the device fails for good, every task ends with INTERNAL and the scheduler stops.
class Scheduler {
 public:
  struct Stats {
    int waiting = 0;
    int running_batches = 0;
    // Of the tasks that have run.
    int64_t tasks = 0;
    Timing time;
    // Entry i counts the batches of at most 2^i tasks that no earlier entry does.
    std::array<int64_t, std::bit_width(unsigned{Limits::kLargestBatch})> batches = {};
    device::Device::CacheCounts plans;
  };

  // Requires limits that have their defaults. The device and the copier must outlive the result.
  static absl::StatusOr<std::unique_ptr<Scheduler>> Create(device::Device& device, Copier& copier,
                                                           const Limits& limits);
  ~Scheduler();

  // Takes tasks, each of which ends in its listener's OnDone, perhaps before this returns. If no
  // brief work is running, this thread runs one batch of it, of up to about a millisecond, since
  // waking another would take longer than a small call does.
  void Submit(Tasks tasks);

  // Lets a streamed task go on after Listener::OnRound, and calls no listener. If the scheduler
  // has stopped it returns why, and the task gets no OnDone.
  absl::Status Resume(TaskPtr task);

  // Ends all tasks with `reason` and takes no more. Does not wait for those that are running,
  // which end at their next launch. Only the first call counts.
  void Stop(const absl::Status& reason);

  // Blocks until the threads have ended, after Stop. Not for a listener to call.
  void Join();

  int streams() const { return static_cast<int>(lanes_.size()); }
  Stats stats() const;

 private:
  using Lock = std::unique_lock<std::mutex>;

  Scheduler(device::Device& device, Copier& copier, const Limits& limits, std::vector<Lane> lanes);

  void WorkLoop();
  void CompileLoop();
  void SweepLoop();

  // These take `lock` held, and return with it released.
  void Serve(Dispatcher::Work work, Tasks failed, Lock& lock);
  void Compile(PlanCache::Order order, Lock& lock);

  void Run(Lane& lane, const Dispatcher::Work& work);

  // These need the lock.
  void Record(const Batch& batch);
  void WakeThreads();

  device::Device& device_;
  Copier& copier_;
  const Limits limits_;
  std::vector<Lane> lanes_;

  mutable std::mutex mutex_;
  Dispatcher dispatcher_;
  std::vector<Lane*> idle_lanes_;
  Stats stats_;
  absl::Status stop_reason_;  // Never changes once `stopped_` is set.
  std::atomic<bool> stopped_ = false;
  int sleeping_workers_ = 0;
  bool worker_is_waking_ = false;
  bool sweeper_sleeps_ = false;
  std::condition_variable wake_worker_;
  std::condition_variable wake_compiler_;
  std::condition_variable wake_sweeper_;
  std::vector<std::jthread> threads_;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_SCHEDULER_H_
