// The autocorrelation of a ternary function is the inverse transform of its power spectrum. It is
// as great as at no shift wherever a shift changes the function by only a constant.

#include "client/examples/examples.h"

namespace phasor::examples {

absl::Status Autocorrelation(const Client& client) {
  // f(x, y) = (x + y)^2 mod 3 stays the same under the shifts (1, 2) and (2, 1).
  const std::vector<uint8_t> truth_vector = {0, 1, 1, 1, 1, 0, 1, 0, 1};

  Program program;
  const Value spectrum = program.Apply(Chrestenson{.radix = 3, .phase = true}, truth_vector);
  const Value power = program.Evaluate("abs(w)**2", {{"w", spectrum}});
  const Value correlation = program.Apply(Chrestenson{.radix = 3, .inverse = true}, power);
  const Value magnitude = program.Evaluate("rint(abs(r))", {{"r", correlation}});

  PHASOR_ASSIGN_OR_RETURN(const Result answer,
                          client.Run(program, program.Apply(Cast{DType::kInt64}, magnitude)));
  return Report("Autocorrelation of (x + y)^2 mod 3", answer, {9, 0, 0, 0, 0, 9, 0, 9, 0});
}

}  // namespace phasor::examples
