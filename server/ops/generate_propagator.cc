#include <string_view>

#include "ops/operations.h"
#include "ops/waves/formulas.h"
#include "ops/waves/optics.h"
#include "ops/waves/transfer.h"
#include "plan/views.h"

namespace phasor::ops {
namespace {

absl::StatusOr<waves::Frequencies> CallersFrequencies(const v1::GeneratePropagator& generate,
                                                      const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const auto inputs, context.Bind("generate_propagator", {"k0", "k1"}));
  if (!generate.shape().empty()) {
    return Invalid("generate_propagator has both a shape and frequency vectors; give one of them");
  }
  waves::Frequencies k;
  for (const int axis : {0, 1}) {
    const std::string_view name = axis == 0 ? "generate_propagator: k0" : "generate_propagator: k1";
    PHASOR_RETURN_IF_ERROR(waves::CheckLayout(name, *inputs[axis], 1, 1, "a vector"));
    PHASOR_ASSIGN_OR_RETURN(const plan::Value vector, waves::BoundedData(name, *inputs[axis]));
    k[axis] = waves::AlongGridAxis(vector, axis);
  }
  return k;
}

absl::StatusOr<waves::Frequencies> PropagatorFrequencies(const v1::GeneratePropagator& generate,
                                                         const waves::Optics& optics,
                                                         const Context& context) {
  if (!context.inputs.empty()) return CallersFrequencies(generate, context);
  PHASOR_ASSIGN_OR_RETURN(const waves::GridShape shape,
                          waves::ParseGridShape("generate_propagator.shape", generate.shape()));
  return waves::GridFrequencies(context.graph, shape, optics.sampling);
}

}  // namespace

absl::StatusOr<Outputs> LowerGeneratePropagator(const v1::GeneratePropagator& generate,
                                                const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const waves::Optics optics,
                          waves::ParseOptics("generate_propagator.optics", generate.optics(),
                                             /*has_frequencies=*/!context.inputs.empty()));
  PHASOR_ASSIGN_OR_RETURN(
      const plan::DType dtype,
      ResolvePrecision("generate_propagator.dtype", generate.dtype(), plan::DType::kComplex64));
  PHASOR_ASSIGN_OR_RETURN(const waves::Frequencies k,
                          PropagatorFrequencies(generate, optics, context));
  plan::Shape shape = {k[0].size(), k[1].size()};
  if (!generate.optics().has_distance()) shape.insert(shape.begin(), std::ssize(optics.distances));
  PHASOR_RETURN_IF_ERROR(CheckShape("generate_propagator", shape));
  return SingleOutput(Reshape(waves::Product(waves::TransferFactors(optics, k, dtype)), shape));
}

}  // namespace phasor::ops
