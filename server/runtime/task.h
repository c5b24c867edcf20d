#ifndef PHASOR_RUNTIME_TASK_H_
#define PHASOR_RUNTIME_TASK_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "plan/graph.h"
#include "runtime/array.h"
#include "runtime/budget.h"
#include "runtime/host_bytes.h"
#include "runtime/limits.h"

namespace phasor::runtime {

class Job;
class Recipe;
struct Task;

using TaskPtr = std::shared_ptr<Task>;
using Tasks = std::vector<TaskPtr>;

// Hears how tasks fare. It is called from any thread, the submitter's included, with none of the
// scheduler's locks held, and should return soon.
class Listener {
 public:
  virtual ~Listener() = default;

  // Once for each task, after which the device no longer touches its memory.
  virtual void OnDone(absl::Span<const TaskPtr> tasks) = 0;

  // A streamed task has done this fraction of its work.
  virtual void OnProgress(double /*fraction*/) {}

  // A streamed task has ended a round that was not its last. The listener takes the bytes of its
  // outputs, and it waits for Scheduler::Resume, even if it is cancelled meanwhile.
  virtual void OnRound(const TaskPtr& /*task*/) {}
};

// One of the three is set, unless the array has no elements.
struct Input {
  Views bytes;  // Must stay valid until the task is done.
  std::shared_ptr<const Array> resident;
  // Pinned memory that the caller can change at any time, so no step is ever bound to it.
  std::shared_ptr<std::byte> shared;
};

struct Output {
  enum class Place : uint8_t { kReply, kResident, kShared };

  Place place = Place::kReply;
  std::shared_ptr<std::byte> shared;  // Given for kShared: pinned, and as large as the output.
  Pieces bytes;                       // The result for kReply.
  std::shared_ptr<Array> resident;    // The result for kResident.
};

struct Timing {
  Seconds queue{};
  Seconds copy_in{};
  Seconds compute{};
  Seconds copy_out{};
  int batch_size = 0;
};

// One call on its way through the scheduler. From Submit until the listener is told of it, only
// `cancelled` may be touched.
struct Task {
  // Set by the submitter.
  plan::Graph graph;
  absl::InlinedVector<Input, 1> inputs;    // One for each of the graph's.
  absl::InlinedVector<Output, 1> outputs;  // Likewise.
  Account* account = nullptr;
  std::shared_ptr<Listener> listener;  // Dropped when the task is done.
  bool streamed = false;
  TimePoint deadline = TimePoint::max();
  std::atomic<bool> cancelled = false;  // Soon ends the task, unless it is about to end anyway.

  // The outcome, with the outputs.
  absl::Status status;
  Timing timing;
  Grant memory;  // The reply counts against the budget for as long as this is kept.

  // The scheduler's own.
  std::string key;
  TimePoint arrival;
  Reservation queue_room;
  std::shared_ptr<Recipe> recipe;
  Need need;
  std::shared_ptr<Job> job;  // Between rounds.
};

// CANCELLED or DEADLINE_EXCEEDED if nobody wants the task's result any more.
absl::Status CheckWanted(const Task& task, TimePoint now);

// The bytes of an input; of an output; and of one round of an output.
int64_t InputBytes(const plan::Graph& graph, int input);
int64_t OutputBytes(const plan::Graph& graph, int output);
int64_t RoundBytes(const plan::Graph& graph, int output);

// The bytes of a task's plan::Buffer::Role::kParameters and kFaults.
int64_t ParameterBytes(const plan::Graph& graph);
int64_t FaultBytes(const plan::Graph& graph);

// The memory for a task's inputs and outputs: all that it needs but the workspace.
Need ArrayNeed(const Task& task);

// The bytes that go between the host and the device for it.
int64_t HostBytes(const Task& task);

// Whether it reads or makes a resident array.
bool UsesResident(const Task& task);

// Makes the array of a kResident output, out of the task's reserved memory.
absl::Status CreateResidentOutput(device::Device& device, Task& task, int output);

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_TASK_H_
