#include "ops/waves/illumination.h"

#include <algorithm>

#include "ops/validate.h"
#include "ops/waves/band.h"
#include "ops/waves/formulas.h"
#include "ops/waves/transfer.h"
#include "plan/elementwise.h"
#include "plan/views.h"

namespace phasor::ops::waves {
namespace {

absl::StatusOr<int64_t> RowsPerRound(const Experiment& experiment, const Context& context) {
  const auto [rows, columns] = experiment.grid();
  const int64_t planes = std::max<int64_t>(std::ssize(experiment.depths), 1);
  plan::Shape shape = {1, experiment.configurations(), planes, rows, columns};
  const int64_t row_bytes = plan::ElementCount(shape) * plan::SizeOf(experiment.dtype);
  const int64_t batch = experiment.batch();
  const int64_t most = std::max<int64_t>(context.limits.round_bytes / row_bytes, 1);
  // Rounds of one size, as even as can be, leave the last with the fewest wasted rows.
  const int64_t rounds = context.may_split_into_rounds ? plan::CeilDivide(batch, most) : 1;
  shape[0] = plan::CeilDivide(batch, rounds);
  PHASOR_RETURN_IF_ERROR(CheckShape("multislice: the waves", shape));
  return shape[0];
}

// The rows of `whole` that belong to the current round.
plan::Value RowsOfRound(plan::Value whole, int64_t rows_per_round) {
  const int64_t rows = whole.extent(0);
  if (rows_per_round == rows) return whole;
  plan::Graph& graph = whole.graph();
  const plan::Value row = graph.SplitIntoRounds(rows, rows_per_round) + graph.Iota(rows_per_round);
  return Take(whole, 0, plan::Apply(plan::Op::kMinimum, {row, graph.Integer(rows - 1)}));
}

// Moves the probe by a phase ramp, so that a position may lie between samples.
plan::Value ProbesAt(plan::Value positions, plan::Value probe, const Pair& sampling) {
  plan::Graph& graph = probe.graph();
  const GridShape grid = {probe.extent(0), probe.extent(1)};
  const Band band = Band::Whole(grid);
  const Frequencies k = GridFrequencies(graph, grid, sampling);
  Factors factors = {Materialize(band.Spectrum(probe) * RoundTripGain(grid))};
  for (const int axis : {0, 1}) {
    const plan::Value offset = Reshape(At(positions, 1, axis), {positions.extent(0), 1, 1, 1});
    factors.push_back(Materialize(UnitPhasor(-(offset * k[axis]), probe.dtype())));
  }
  return band.Wave(Product(factors));
}

}  // namespace

absl::StatusOr<plan::Value> IncidentWaves(const Experiment& experiment, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const int64_t batch, RowsPerRound(experiment, context));
  const auto [rows, columns] = experiment.grid();
  const plan::Shape shape = {batch, 1, rows, columns};
  if (!experiment.wave) return Broadcast(context.graph.Constant(1, experiment.dtype), shape);
  if (experiment.positions) {
    return ProbesAt(RowsOfRound(*experiment.positions, batch),
                    Cast(*experiment.wave, experiment.dtype), experiment.optics.sampling);
  }
  const plan::Value waves = Reshape(*experiment.wave, {experiment.batch(), 1, rows, columns});
  return Cast(RowsOfRound(waves, batch), experiment.dtype);
}

}  // namespace phasor::ops::waves
