// The spectrum of a quasicrystal: sharp peaks in rings of ten, a symmetry that no periodic lattice
// can have.

#include <cmath>
#include <numbers>

#include "client/examples/examples.h"

namespace phasor::examples {
namespace {

constexpr int64_t kCrystalSide = 384;
constexpr double kWavenumber = 0.8;  // In radians a sample.

// Dense where five plane waves, 72 degrees apart, are nearly in step.
Value Quasicrystal(Program& program) {
  const auto along = [&](int axis) {
    return program.Apply(
        Grid{Grid::Kind::kCenteredCoordinates, {kCrystalSide, kCrystalSide}, axis});
  };
  const Value y = along(0);
  const Value x = along(1);
  Value sum = program.Constant(std::vector<double>{-5});
  for (int wave = 0; wave < 5; ++wave) {
    sum =
        program.Evaluate("sum + cos(k * (x*sin(a) + y*cos(a)))", {{"sum", sum}, {"x", x}, {"y", y}},
                         {{"k", kWavenumber}, {"a", 2 * std::numbers::pi * wave / 5}});
  }
  return program.Evaluate("exp(0.85*sum - (x*x + y*y)/56**2)", {{"sum", sum}, {"x", x}, {"y", y}});
}

// Twenty places in the spectrum, evenly round the ring of those waves.
std::vector<int64_t> RingSamples() {
  const double radius = kWavenumber * kCrystalSide / (2 * std::numbers::pi);
  std::vector<int64_t> samples(20);
  for (int i = 0; i < 20; ++i) {
    const int64_t row =
        kCrystalSide / 2 + std::lround(radius * std::cos(std::numbers::pi * i / 10));
    const int64_t column =
        kCrystalSide / 2 + std::lround(radius * std::sin(std::numbers::pi * i / 10));
    samples[i] = row * kCrystalSide + column;
  }
  return samples;
}

}  // namespace

absl::Status Spectrum(const Client& client) {
  Program program;
  const Value spectrum = program.Apply(Fft{.axes = {0, 1}, .shift = true}, Quasicrystal(program));
  const Value power = program.Evaluate("abs(s)**2", {{"s", spectrum}});
  const Value ring = program.Apply(Take{}, {program.Apply(Reshape{{-1}}, power), RingSamples()});
  const Value greatest = program.Apply(Reduce{Reduce::Kind::kMax}, ring);
  const Value peaks = program.Apply(
      Reduce{}, program.Evaluate("ring > greatest / 2", {{"ring", ring}, {"greatest", greatest}}));

  PHASOR_ASSIGN_OR_RETURN(const Result result, client.Run(program, {power, peaks}));
  PHASOR_RETURN_IF_ERROR(Report("Peaks on the brightest ring", result.output(1), {10}));
  return SavePicture("spectrum.png", result, /*log=*/true);
}

}  // namespace phasor::examples
