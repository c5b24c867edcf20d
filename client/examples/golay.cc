// The weight distribution of the ternary Golay code [11, 6, 5], from one transform. The codeword
// of message u is zero at each column x of the generator matrix with u.x = 0, and the exact
// spectrum of the set of columns counts those for every u at once.

#include <array>

#include "client/examples/examples.h"

namespace phasor::examples {
namespace {

// How often each ternary vector of length 6 is a column of the generator matrix.
std::vector<int32_t> GolayColumns() {
  constexpr std::array kGenerator = {2, 0, 1, 2, 1, 1};  // 2 + x^2 + 2 x^3 + x^4 + x^5.
  std::vector<int32_t> columns(729);
  for (int column = 0; column < 11; ++column) {
    int vector = 0;
    for (int row = 0; row < 6; ++row) {
      const int degree = column - row;
      vector = 3 * vector + (degree >= 0 && degree < 6 ? kGenerator[degree] : 0);
    }
    ++columns[vector];
  }
  return columns;
}

}  // namespace

absl::Status GolayWeights(const Client& client) {
  Program program;
  const Value counts = program.Apply(Chrestenson{.radix = 3, .exact = true}, GolayColumns());
  const Value zeros = program.Apply(Slice{.axis = 1, .stop = 1}, counts);
  const Value weights = program.Evaluate("11 - zeros", {{"zeros", zeros}});
  const Value distribution = program.Apply(Histogram{.bins = 12, .low = 0, .high = 12}, weights);

  PHASOR_ASSIGN_OR_RETURN(const Result answer, client.Run(program, distribution));
  return Report("Golay codewords of weight 0 to 11", answer,
                {1, 0, 0, 0, 0, 132, 132, 0, 330, 110, 0, 24});
}

}  // namespace phasor::examples
