#ifndef PHASOR_OPS_OPERATIONS_H_
#define PHASOR_OPS_OPERATIONS_H_

#include "absl/status/statusor.h"
#include "ops/context.h"
#include "ops/validate.h"
#include "phasor/v1/operations.pb.h"

// The operations that are both RPCs and steps, each in a file of its name.
namespace phasor::ops {

absl::StatusOr<Outputs> LowerFft(const v1::Fft& fft, const Context& context);
absl::StatusOr<Outputs> LowerRealPairFft(const v1::RealPairFft& pair, const Context& context);
absl::StatusOr<Outputs> LowerChrestenson(const v1::Chrestenson& request, const Context& context);
absl::StatusOr<Outputs> LowerGeneratePropagator(const v1::GeneratePropagator& generate,
                                                const Context& context);
absl::StatusOr<Outputs> LowerPropagate(const v1::Propagate& propagate, const Context& context);
absl::StatusOr<Outputs> LowerMultislice(const v1::Multislice& multislice, const Context& context);
absl::StatusOr<Outputs> LowerEvaluate(const v1::Evaluate& request, const Context& context);
absl::StatusOr<Outputs> LowerMatrix2(const v1::Matrix2& request, const Context& context);

// Lowers the operation of a v1::Call or a v1::Step, which name theirs alike.
template <typename Message>
absl::StatusOr<Outputs> LowerOperation(const Message& message, const Context& context) {
  switch (message.operation_case()) {
    case Message::kFft:
      return LowerFft(message.fft(), context);
    case Message::kRealPairFft:
      return LowerRealPairFft(message.real_pair_fft(), context);
    case Message::kChrestenson:
      return LowerChrestenson(message.chrestenson(), context);
    case Message::kGeneratePropagator:
      return LowerGeneratePropagator(message.generate_propagator(), context);
    case Message::kPropagate:
      return LowerPropagate(message.propagate(), context);
    case Message::kMultislice:
      return LowerMultislice(message.multislice(), context);
    case Message::kEvaluate:
      return LowerEvaluate(message.evaluate(), context);
    case Message::kMatrix2:
      return LowerMatrix2(message.matrix2(), context);
    default:
      return Invalid("no operation is set, or one that this worker does not know; set one");
  }
}

}  // namespace phasor::ops

#endif  // PHASOR_OPS_OPERATIONS_H_
