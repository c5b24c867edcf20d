// The nonlinearity of the AES S-box: how far the nearest of its 255 component functions is from
// any affine function. 256 bytes go in, and one number comes back.

#include <bit>

#include "client/examples/examples.h"

namespace phasor::examples {
namespace {

// The inverse in GF(256), then an affine map.
std::vector<uint8_t> AesSBox() {
  std::vector<uint8_t> powers_of_three = {1};
  while (powers_of_three.size() < 256) {
    const int x = powers_of_three.back();
    powers_of_three.push_back(x ^ (x << 1) ^ (x < 0x80 ? 0 : 0x11b));
  }
  std::vector<uint8_t> box(256, 0x63);
  for (int i = 0; i < 255; ++i) {
    for (int turn = 0; turn < 5; ++turn) {
      box[powers_of_three[i]] ^= std::rotl(powers_of_three[255 - i], turn);
    }
  }
  return box;
}

}  // namespace

absl::Status AesNonlinearity(const Client& client) {
  Program program;
  const Value row = program.Apply(Grid{.shape = {255, 256}, .axis = 0});
  const Value components =
      program.Evaluate("bitwise_count((row + 1) & box) % 2",
                       {{"row", program.Apply(Cast{DType::kInt64}, row)}, {"box", AesSBox()}});
  const Value walsh =
      program.Apply(Chrestenson{.radix = 2, .phase = true, .exact = true}, components);
  const Value distances = program.Evaluate("128 - abs(walsh) // 2", {{"walsh", walsh}});
  const Value nearest = program.Apply(Reduce{Reduce::Kind::kMin}, distances);

  PHASOR_ASSIGN_OR_RETURN(const Result answer, client.Run(program, nearest));
  return Report("Nonlinearity of the AES S-box", answer, {112});
}

}  // namespace phasor::examples
