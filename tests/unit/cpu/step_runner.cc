#include "unit/cpu/step_runner.h"

#include <cstring>
#include <utility>

#include "cpu/cpu_device.h"
#include "support/status_matchers.h"

namespace phasor::cpu {

StepRunner::StepRunner(int tasks, int threads)
    : tasks_(tasks), device_(OpenDevice({.threads = threads}).value()) {}

plan::Operand StepRunner::AddBytes(plan::DType dtype, const void* data, int64_t bytes) {
  const int index = static_cast<int>(arrays_.size());
  plan_.buffers.push_back({plan::Buffer::Role::kOutput, index, bytes / tasks_});
  arrays_.push_back(device_->Allocate(bytes).value());
  std::memcpy(arrays_.back().get(), data, bytes);
  return {index, dtype};
}

void StepRunner::Run(plan::Step step) {
  plan_.steps = {std::move(step)};
  ASSERT_OK_AND_ASSIGN(auto executable,
                       device_->Compile(std::make_shared<plan::Plan>(plan_), tasks_));
  ASSERT_OK_AND_ASSIGN(auto workspace, device_->Allocate(executable->workspace_bytes()));
  ASSERT_OK_AND_ASSIGN(auto stream, device_->CreateStream(device::Priority::kUsual));
  device::Bindings bindings = {.workspace = workspace.get()};
  for (const device::Memory& array : arrays_) bindings.outputs.push_back(array.get());
  ASSERT_THAT(stream->Launch(*executable, 0, 1, bindings), test::IsOk());
  ASSERT_THAT(stream->Wait(), test::IsOk());
}

int AddTerm(plan::Formula& formula, plan::Term term) {
  formula.terms.push_back(std::move(term));
  return static_cast<int>(formula.terms.size()) - 1;
}

int AddOffset(plan::Formula& formula, const plan::Shape& strides, int64_t constant) {
  plan::Term linear = {.kind = plan::Term::Kind::kLinear, .constant = {constant}};
  for (int axis = 0; axis < strides.size(); ++axis) {
    linear.args.push_back(AddTerm(formula, {.kind = plan::Term::Kind::kIndex, .slot = axis}));
    linear.coefficients.push_back(strides[axis]);
  }
  return AddTerm(formula, linear);
}

int AddLoad(plan::Formula& formula, plan::Operand operand, int offset, int guard) {
  plan::Term load = {.kind = plan::Term::Kind::kLoad,
                     .dtype = operand.dtype,
                     .slot = static_cast<int>(formula.operands.size()),
                     .args = {offset}};
  if (guard != plan::kNoTerm) load.args.push_back(guard);
  formula.operands.push_back(operand);
  return AddTerm(formula, load);
}

void AddStore(plan::Formula& formula, plan::Operand operand, int offset, int value, int guard) {
  formula.stores.push_back({static_cast<int>(formula.operands.size()), offset, value, guard});
  formula.operands.push_back(operand);
}

plan::Shape StridesOf(const plan::Shape& shape) {
  plan::Shape strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

}  // namespace phasor::cpu
