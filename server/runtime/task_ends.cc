#include "runtime/task_ends.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "runtime/text.h"

namespace phasor::runtime {
namespace {

// What even the smallest call costs, with its RPC. It also bounds the queue's length.
constexpr int64_t kBytesPerQueuedTask = 16 * kKiB;

int64_t QueuedBytes(const Task& task) {
  size_t bytes = task.graph.nodes().size() * sizeof(plan::Node) + task.key.size();
  for (const Input& input : task.inputs) {
    for (const auto& view : input.bytes) bytes += view.size();
  }
  return std::max(static_cast<int64_t>(bytes) + ParameterBytes(task.graph), kBytesPerQueuedTask);
}

void KeepOnlyResults(Task& task) {
  task.job = nullptr;
  task.recipe = nullptr;
  task.inputs.clear();
  task.queue_room = {};
  if (!task.status.ok()) task.outputs.clear();
  int64_t reply_bytes = 0;
  for (int i = 0; i < std::ssize(task.outputs); ++i) {
    task.outputs[i].shared = nullptr;
    if (task.outputs[i].place == Output::Place::kReply) reply_bytes += OutputBytes(task.graph, i);
  }
  task.memory = {.running = task.memory.running.Split(reply_bytes)};
}

}  // namespace

absl::Status Register(Task& task, TimePoint now) {
  task.arrival = now;
  task.need = ArrayNeed(task);
  PHASOR_RETURN_IF_ERROR(task.account->CheckFits(task.need));
  task.key = task.graph.Key();
  // A call that is larger than the whole queue may still have it to itself.
  const Meter& queued = task.account->usage().queued_bytes;
  std::optional<Reservation> room =
      task.account->TryTake(&Usage::queued_bytes, std::min(QueuedBytes(task), queued.limit()));
  if (!room) {
    return absl::UnavailableError(
        absl::StrFormat("the worker's queue is full, with %s of this credential's calls in it; try "
                        "again, or raise phasord's --max-queued",
                        FormatBytes(queued.used())));
  }
  task.queue_room = *std::move(room);
  return absl::OkStatus();
}

void Conclude(Tasks tasks) {
  for (const TaskPtr& task : tasks) KeepOnlyResults(*task);
  for (auto first = tasks.begin(); first != tasks.end();) {
    const std::shared_ptr<Listener> listener = (*first)->listener;
    const auto last = std::partition(
        first, tasks.end(), [&](const TaskPtr& task) { return task->listener == listener; });
    const absl::Span<const TaskPtr> group(&*first, last - first);
    for (const TaskPtr& task : group) task->listener = nullptr;
    listener->OnDone(group);
    first = last;
  }
}

}  // namespace phasor::runtime
