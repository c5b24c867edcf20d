// Counts the bent functions among all 3^9 ternary functions of two variables. The worker makes
// the truth vectors itself, and the spectra are exact, so no threshold is needed.

#include "client/examples/examples.h"

namespace phasor::examples {

absl::Status BentCensus(const Client& client) {
  Program program;
  const auto index_along = [&](int axis) {
    return program.Apply(Cast{DType::kInt64},
                         program.Apply(Grid{.shape = {19683, 9}, .axis = axis}));
  };
  const Value functions =
      program.Evaluate("number // 3**x % 3", {{"number", index_along(0)}, {"x", index_along(1)}});
  const Value counts =
      program.Apply(Chrestenson{.radix = 3, .phase = true, .exact = true}, functions);

  // Three counts that sum to 9 give |W|^2 = (3 sum(c^2) - 81) / 2. Its mean over u is always 9, so
  // a function is bent if its greatest is 9.
  const Value squares =
      program.Apply(Reduce{Reduce::Kind::kSum, {2}}, program.Evaluate("c * c", {{"c", counts}}));
  const Value peak = program.Apply(Reduce{Reduce::Kind::kMax, {1}}, squares);
  const Value is_bent = program.Evaluate("(3 * peak - 81) // 2 == 9", {{"peak", peak}});
  const Value census = program.Apply(Reduce{Reduce::Kind::kSum}, is_bent);

  PHASOR_ASSIGN_OR_RETURN(const Result answer, client.Run(program, census));
  return Report("Ternary bent functions of two variables", answer, {486});
}

}  // namespace phasor::examples
