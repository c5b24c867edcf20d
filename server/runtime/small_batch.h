#ifndef PHASOR_RUNTIME_SMALL_BATCH_H_
#define PHASOR_RUNTIME_SMALL_BATCH_H_

#include "runtime/batch_queue.h"
#include "runtime/lane.h"

namespace phasor::runtime {

// Runs a batch of small tasks in one launch, through the lane's staging memory, and blocks until
// it has ended. Sets each task's status, timing and outputs.
void RunSmallBatch(Lane& lane, const Batch& batch);

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_SMALL_BATCH_H_
