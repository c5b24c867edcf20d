#ifndef PHASOR_CPU_DFT_PASS_H_
#define PHASOR_CPU_DFT_PASS_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "cpu/fftw_planner.h"
#include "cpu/thread_pool.h"
#include "plan/node.h"

namespace phasor::cpu {

// The DFT along the middle axis of a dense array of three. Immutable.
class DftPass {
 public:
  struct Spec {
    plan::DftKind kind = plan::DftKind::kComplex;
    plan::Direction direction = plan::Direction::kForward;
    plan::DType complex_dtype = plan::DType::kComplex64;
    bool in_place = false;
    int64_t outer = 1;
    int64_t length = 1;  // Of the signal.
    int64_t inner = 1;
    int64_t input_misalignment = 0;  // As in FftwProblem.
    int64_t output_misalignment = 0;
    int threads = 1;
  };

  static absl::StatusOr<std::unique_ptr<DftPass>> Create(const Spec& spec, FftwPlanner& planner);

  virtual ~DftPass() = default;

  virtual void Run(std::byte* input, std::byte* output, const ThreadPool& pool) const = 0;
};

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_DFT_PASS_H_
