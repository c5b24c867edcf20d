#include "ops/operations.h"
#include "ops/waves/boundary.h"
#include "ops/waves/formulas.h"
#include "ops/waves/optics.h"
#include "ops/waves/transfer.h"
#include "plan/elementwise.h"
#include "plan/transforms.h"
#include "plan/views.h"

namespace phasor::ops {
namespace {

absl::StatusOr<waves::Boundary> ChooseBoundary(const v1::Propagate& propagate,
                                               const waves::Optics& optics,
                                               const waves::GridShape& shape) {
  if (propagate.pad().empty()) {
    if (propagate.periodic()) return waves::Boundary{shape};
    return waves::OpenBoundary(optics, shape);
  }
  if (propagate.periodic()) return Invalid("propagate has both periodic and pad; give one of them");
  PHASOR_ASSIGN_OR_RETURN(const waves::GridShape pad,
                          waves::ParseGridShape("propagate.pad", propagate.pad()));
  if (pad[0] < shape[0] || pad[1] < shape[1]) {
    return Invalid("propagate.pad is (%d, %d); give the whole padded shape, at least (%d, %d)",
                   pad[0], pad[1], shape[0], shape[1]);
  }
  return waves::Boundary{pad};
}

plan::Value PaddedSpectrum(plan::Value field, int axis, int64_t length) {
  return Dft(Resize(field, axis, length), {axis}, plan::Direction::kForward);
}

plan::Value CroppedField(plan::Value spectrum, int axis, int64_t length) {
  return Resize(Dft(spectrum, {axis}, plan::Direction::kInverse), axis, length);
}

// One axis after the other, so that the padded field is never in memory.
plan::Value FilterEachAxis(plan::Value field, const waves::Factors& factors) {
  for (const int axis : {waves::kColumnAxis, waves::kRowAxis}) {
    const plan::Value factor = factors[axis - waves::kRowAxis];
    const plan::Value spectrum = PaddedSpectrum(field, axis, factor.size());
    field = CroppedField(spectrum * factor, axis, field.extent(axis));
  }
  return field;
}

// Rows are padded last and cropped first, so that no transform runs along a row of the padding.
plan::Value FilterPadded(plan::Value field, plan::Value transfer, const waves::GridShape& padded) {
  plan::Value spectrum = PaddedSpectrum(field, waves::kColumnAxis, padded[1]);
  spectrum = PaddedSpectrum(spectrum, waves::kRowAxis, padded[0]) * transfer;
  spectrum = CroppedField(spectrum, waves::kRowAxis, field.extent(waves::kRowAxis));
  return CroppedField(spectrum, waves::kColumnAxis, field.extent(waves::kColumnAxis));
}

plan::Value FilterPeriodic(plan::Value field, plan::Value transfer) {
  const plan::Axes axes = {waves::kRowAxis, waves::kColumnAxis};
  return Dft(Dft(field, axes, plan::Direction::kForward) * transfer, axes,
             plan::Direction::kInverse);
}

// From [1, batch, rows, columns] to [distance, batch, rows, columns].
plan::Value CarryFields(plan::Value fields, const waves::Optics& optics,
                        const waves::Boundary& boundary) {
  const waves::Frequencies k =
      waves::GridFrequencies(fields.graph(), boundary.shape, optics.sampling);
  const waves::Factors factors = waves::TransferFactors(
      optics, k, fields.dtype(), waves::RoundTripGain(boundary.shape), boundary);
  if (optics.distances.size() == 1 && !optics.angular_spectrum && !optics.antialias) {
    return FilterEachAxis(fields, factors);
  }
  if (boundary.shape == waves::GridShape{fields.extent(-2), fields.extent(-1)}) {
    return FilterPeriodic(fields, waves::Product(factors));
  }
  return FilterPadded(fields, waves::Product(factors), boundary.shape);
}

}  // namespace

absl::StatusOr<Outputs> LowerPropagate(const v1::Propagate& propagate, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const plan::Value input, context.OnlyInput("propagate"));
  if (input.rank() < 2 || input.extent(-2) == 0 || input.extent(-1) == 0) {
    return Invalid(
        "propagate: input has shape %s; give [..., rows, columns], with at least one of each",
        plan::ToString(input.shape()));
  }
  PHASOR_ASSIGN_OR_RETURN(const waves::Optics optics,
                          waves::ParseOptics("propagate.optics", propagate.optics()));
  PHASOR_ASSIGN_OR_RETURN(const plan::DType dtype,
                          ResolvePrecision("propagate.dtype", propagate.dtype(), input.dtype()));
  const waves::GridShape grid = {input.extent(-2), input.extent(-1)};
  PHASOR_ASSIGN_OR_RETURN(const waves::Boundary boundary, ChooseBoundary(propagate, optics, grid));
  const int64_t batch = input.size() / (grid[0] * grid[1]);
  const int64_t distances = std::ssize(optics.distances);
  PHASOR_RETURN_IF_ERROR(CheckShape("propagate: the padded fields",
                                    {distances, batch, boundary.shape[0], boundary.shape[1]}));

  const plan::Value fields = Reshape(Cast(input, dtype), {1, batch, grid[0], grid[1]});
  plan::Shape shape = input.shape();
  if (!propagate.optics().has_distance()) shape.insert(shape.begin(), distances);
  return SingleOutput(Reshape(CarryFields(fields, optics, boundary), shape));
}

}  // namespace phasor::ops
