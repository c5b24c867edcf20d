#ifndef PHASOR_TESTS_UNIT_CPU_STEP_RUNNER_H_
#define PHASOR_TESTS_UNIT_CPU_STEP_RUNNER_H_

#include <complex>
#include <cstdint>
#include <memory>
#include <random>
#include <vector>

#include "device/device.h"
#include "plan/plan.h"

namespace phasor::cpu {

// Runs one hand-made step on a batch of arrays that it owns.
class StepRunner {
 public:
  explicit StepRunner(int tasks = 1, int threads = 3);

  // `values` holds all the tasks' arrays, end to end.
  template <typename T>
  plan::Operand Add(plan::DType dtype, const std::vector<T>& values) {
    return AddBytes(dtype, values.data(), values.size() * sizeof(T));
  }

  template <typename T>
  std::vector<T> Read(const plan::Operand& operand) const {
    const auto* values = reinterpret_cast<const T*>(arrays_[operand.buffer].get());
    return {values, values + plan_.buffers[operand.buffer].bytes * tasks_ / sizeof(T)};
  }

  // Fails the test on any error.
  void Run(plan::Step step);

 private:
  plan::Operand AddBytes(plan::DType dtype, const void* data, int64_t bytes);

  int tasks_;
  std::unique_ptr<device::Device> device_;
  plan::Plan plan_;
  std::vector<device::Memory> arrays_;
};

// Appends a term, and returns its number.
int AddTerm(plan::Formula& formula, plan::Term term);

// The term constant + the sum of strides[axis] * the index along each axis.
int AddOffset(plan::Formula& formula, const plan::Shape& strides, int64_t constant = 0);

int AddLoad(plan::Formula& formula, plan::Operand operand, int offset, int guard = plan::kNoTerm);
void AddStore(plan::Formula& formula, plan::Operand operand, int offset, int value,
              int guard = plan::kNoTerm);

// The strides of a dense array.
plan::Shape StridesOf(const plan::Shape& shape);

// Seeded numbers between -scale and scale.
template <typename T>
std::vector<T> RandomValues(int64_t count, double scale = 1) {
  std::mt19937 engine(count);
  std::uniform_real_distribution<double> uniform(-scale, scale);
  std::vector<T> values(count);
  for (T& value : values) {
    value = static_cast<T>(uniform(engine));
    if constexpr (!std::is_arithmetic_v<T>) value.imag(uniform(engine));
  }
  return values;
}

}  // namespace phasor::cpu

#endif  // PHASOR_TESTS_UNIT_CPU_STEP_RUNNER_H_
