#include "device/executable.h"

namespace phasor::device {

std::byte* Executable::Address(const plan::Operand& operand, const Bindings& bindings) const {
  using Role = plan::Buffer::Role;
  const plan::Buffer& buffer = plan_->buffers[operand.buffer];
  const std::byte* base = nullptr;
  switch (buffer.role) {
    case Role::kInput:
      base = bindings.inputs[buffer.index];
      break;
    case Role::kOutput:
      base = bindings.outputs[buffer.index];
      break;
    case Role::kParameters:
      base = bindings.parameters;
      break;
    case Role::kFaults:
      base = bindings.faults;
      break;
    case Role::kWorkspace:
      base = bindings.workspace + buffer.offset * tasks_;
      break;
  }
  // No plan stores to an input, so one pointer type can serve every role.
  return const_cast<std::byte*>(base) + operand.start * plan::SizeOf(operand.dtype);
}

}  // namespace phasor::device
