#ifndef PHASOR_OPS_OPERATIONS_H_
#define PHASOR_OPS_OPERATIONS_H_

#include "absl/status/statusor.h"
#include "ops/context.h"
#include "ops/validate.h"
#include "phasor/v1/operations.pb.h"

// The operations that are both RPCs and steps, each in a file of its name.
namespace phasor::ops {

absl::StatusOr<Outputs> LowerGeneratePropagator(const v1::GeneratePropagator& generate,
                                                const Context& context);
absl::StatusOr<Outputs> LowerPropagate(const v1::Propagate& propagate, const Context& context);
absl::StatusOr<Outputs> LowerMultislice(const v1::Multislice& multislice, const Context& context);

// Lowers the operation of a v1::Call or a v1::Step, which name theirs alike.
template <typename Message>
absl::StatusOr<Outputs> LowerOperation(const Message& message, const Context& context) {
  switch (message.operation_case()) {
    case Message::kGeneratePropagator:
      return LowerGeneratePropagator(message.generate_propagator(), context);
    case Message::kPropagate:
      return LowerPropagate(message.propagate(), context);
    case Message::kMultislice:
      return LowerMultislice(message.multislice(), context);
    default:
      return Invalid("no operation is set, or one that this worker does not know; set one");
  }
}

}  // namespace phasor::ops

#endif  // PHASOR_OPS_OPERATIONS_H_
