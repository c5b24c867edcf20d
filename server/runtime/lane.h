#ifndef PHASOR_RUNTIME_LANE_H_
#define PHASOR_RUNTIME_LANE_H_

#include <chrono>
#include <memory>
#include <utility>

#include "device/device.h"
#include "runtime/limits.h"

namespace phasor::runtime {

// Where one batch runs: streams, and kStagingBytes of pinned memory. For one thread at a time.
struct Lane {
  device::Device* device;
  std::unique_ptr<device::Stream> stream;
  std::unique_ptr<device::Stream> lengthy_stream;  // Gives way to the other lanes' brief work.
  device::Memory staging;
};

// Times one stage after another.
class Stopwatch {
 public:
  // The time since the last lap, or since the start.
  Seconds Lap() {
    const TimePoint now = Clock::now();
    return now - std::exchange(last_, now);
  }

 private:
  TimePoint last_ = Clock::now();
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_LANE_H_
