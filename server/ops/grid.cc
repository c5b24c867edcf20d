#include <cstdint>

#include "ops/spectrum.h"
#include "ops/steps.h"
#include "ops/validate.h"
#include "plan/elementwise.h"
#include "plan/views.h"

namespace phasor::ops {

absl::StatusOr<Outputs> LowerGrid(const v1::Grid& grid, const Context& context) {
  PHASOR_RETURN_IF_ERROR(context.NoInputs("grid"));
  if (!v1::Grid::Kind_IsValid(grid.kind())) {
    return UnknownChoice("grid.kind", grid.kind(),
                         "COORDINATES, CENTERED_COORDINATES or FREQUENCIES");
  }
  PHASOR_RETURN_IF_ERROR(CheckShape("grid.shape", grid.shape()));
  if (grid.shape().empty()) return Invalid("grid.shape is empty; give at least one extent");
  PHASOR_ASSIGN_OR_RETURN(const int axis, ResolveAxis("grid.axis", grid.axis(), grid.shape_size()));
  double spacing = grid.has_sampling() ? grid.sampling() : 1;
  PHASOR_RETURN_IF_ERROR(CheckPositive("grid.sampling", spacing));

  plan::Graph& graph = context.graph;
  const int64_t n = grid.shape(axis);
  const bool frequencies = grid.kind() == v1::Grid::FREQUENCIES;
  if (frequencies) spacing = 1 / (static_cast<double>(n) * spacing);
  plan::Value index = frequencies ? FftIndices(graph, n) : graph.Iota(n);
  if (grid.kind() == v1::Grid::CENTERED_COORDINATES) index = index - graph.Integer(n / 2);
  plan::Shape shape(grid.shape_size(), 1);
  shape[axis] = n;
  const plan::Value line = plan::Cast(index, plan::DType::kFloat64) * graph.Parameter(spacing);
  return SingleOutput(plan::Reshape(line, shape));
}

}  // namespace phasor::ops
