#ifndef PHASOR_RUNTIME_TASK_ENDS_H_
#define PHASOR_RUNTIME_TASK_ENDS_H_

#include "absl/status/status.h"
#include "runtime/task.h"

// The first and the last thing that the scheduler does with a task. Neither needs its lock.
namespace phasor::runtime {

// Gives a new task its key, the need of its arrays and room in the queue. RESOURCE_EXHAUSTED if
// those arrays cannot fit, and UNAVAILABLE if the queue is full.
absl::Status Register(Task& task, TimePoint now);

// Frees all that the tasks hold but their results, and tells their listeners, each only once.
void Conclude(Tasks tasks);

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_TASK_ENDS_H_
