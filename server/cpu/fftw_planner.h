#ifndef PHASOR_CPU_FFTW_PLANNER_H_
#define PHASOR_CPU_FFTW_PLANNER_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "device/device.h"
#include "device/lru_cache.h"
#include "plan/node.h"

namespace phasor::cpu {

// What FFTW's vector code needs of an array.
inline constexpr int64_t kFftwAlignment = 16;

// One-dimensional DFTs down the columns of several matrices.
struct FftwProblem {
  // Strides and distances are in elements of the array's own type.
  struct Layout {
    int64_t stride = 1;        // From one row to the next.
    int64_t distance = 0;      // From one matrix to the next.
    int64_t misalignment = 0;  // Of the array's address, modulo kFftwAlignment.
  };

  plan::DftKind kind = plan::DftKind::kComplex;
  plan::Direction direction = plan::Direction::kForward;
  bool single = true;
  bool in_place = false;
  int64_t length = 1;
  int64_t columns = 1;
  int64_t matrices = 1;
  Layout input;
  Layout output;
  int threads = 1;  // If more than one, the plan must be run inside ThreadPool::Enter.
};

// FFTW has code for factors up to 13, and is far slower on any greater one.
int64_t GreatestPrimeFactor(int64_t n);

// For a shorter line, FFTW allocates too little to count against a call's memory.
inline constexpr int64_t kLeastCountedLength = int64_t{1} << 17;

// About what FFTW allocates for itself.
struct FftwMemory {
  int64_t plan_bytes = 0;
  int64_t run_bytes = 0;
};
FftwMemory MemoryOf(const FftwProblem& problem);

// Several threads may run one plan at once. Destroying it never waits for the planner.
class FftwPlan {
 public:
  virtual ~FftwPlan() = default;

  // Only kHalfToReal changes an input that is not also the output.
  virtual void Run(std::byte* input, std::byte* output) const = 0;
};

// Makes FFTW plans without timing any, and keeps a bounded cache of them. Thread-safe.
class FftwPlanner {
 public:
  FftwPlanner();

  // Unless the plan is cached, waits for any other planning in this process. RESOURCE_EXHAUSTED if
  // its tables would not fit in the free memory.
  absl::StatusOr<std::shared_ptr<const FftwPlan>> Plan(const FftwProblem& problem);

  device::Device::CacheCounts counts() const;

 private:
  mutable std::mutex mutex_;
  device::LruCache<std::shared_ptr<const FftwPlan>> cache_;
  device::Device::CacheCounts counts_;
};

// The plans of one executable, while it is being made. Not thread-safe.
class FftwPlanSet {
 public:
  explicit FftwPlanSet(FftwPlanner& planner) : planner_(planner) {}

  // As FftwPlanner::Plan, but never makes a plan twice.
  absl::StatusOr<std::shared_ptr<const FftwPlan>> Add(const FftwProblem& problem);

  int64_t table_bytes() const { return table_bytes_; }

 private:
  FftwPlanner& planner_;
  std::map<std::string, std::shared_ptr<const FftwPlan>> plans_;
  int64_t table_bytes_ = 0;
};

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_FFTW_PLANNER_H_
