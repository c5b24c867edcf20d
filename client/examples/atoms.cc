// An electron microscope's image of a five-fold twinned gold particle. One call takes a plane wave
// through the particle and then through the objective lens. Lengths are in angstrom.

#include <cmath>
#include <complex>
#include <numbers>

#include "client/examples/examples.h"

namespace phasor::examples {
namespace {

constexpr int kImageSide = 384;
constexpr double kImageSampling = 0.12;
constexpr int kShells = 9;                // Columns of atoms from the axis to a corner.
constexpr int kLayers = 2 * kShells + 7;  // Half a bond apart; five atoms deep at the rim.
constexpr double kBond = 2.88;

// In samples, with the row as the real part.
using Place = std::complex<double>;

struct Column {
  Place place;
  int shell;
};

// A decahedron seen along its axis: five wedges of a triangular lattice.
std::vector<Column> Decahedron() {
  const Place middle(0.54 * kImageSide, 0.5 * kImageSide);
  const auto spoke = [](int wedge) {
    return -std::polar(0.86 * kBond / kImageSampling, 2 * std::numbers::pi * wedge / 5);
  };
  std::vector<Column> columns = {{middle, 0}};
  for (int wedge = 0; wedge < 5; ++wedge) {
    for (int i = 1; i < kShells; ++i) {
      for (int j = 0; i + j < kShells; ++j) {
        columns.push_back({middle + 1.0 * i * spoke(wedge) + 1.0 * j * spoke(wedge + 1), i + j});
      }
    }
  }
  return columns;
}

int SampleAt(Place place) {
  return static_cast<int>(std::lround(place.real()) * kImageSide + std::lround(place.imag()));
}

// Each atom is a Gaussian: enough for a picture, though not for a measurement.
Array ProjectedPotential(const std::vector<Column>& columns) {
  std::vector<float> potential(size_t{kLayers} * kImageSide * kImageSide);
  for (const auto& [place, shell] : columns) {
    for (int layer = shell; layer < kLayers - shell; layer += 2) {
      for (int i = 0; i < 25 * 25; ++i) {
        const std::div_t step = std::div(i, 25);
        const Place sample(std::round(place.real()) + step.quot - 12,
                           std::round(place.imag()) + step.rem - 12);
        const double r_squared = std::norm((sample - place) * kImageSampling);
        potential[layer * kImageSide * kImageSide + SampleAt(sample)] +=
            static_cast<float>(380 * std::exp(-r_squared / 0.3));
      }
    }
  }
  return {std::move(potential), {kLayers, kImageSide, kImageSide}};
}

// A corrected lens at 300 keV. Negative spherical aberration and overfocus make atoms bright.
Value ThroughLens(Program& program, const Value& wave) {
  const auto frequency = [&](int axis) {
    return program.Apply(
        Grid{Grid::Kind::kFrequencies, {kImageSide, kImageSide}, axis, kImageSampling});
  };
  const Value k2 = program.Evaluate("u*u + v*v", {{"u", frequency(0)}, {"v", frequency(1)}});
  const Value spectrum =
      program.Evaluate("s * exp(-1j*pi*l*k2 * (c10 + c30*l*l*k2/2) - (k2/0.8)**2)",
                       {{"s", program.Apply(Fft{.axes = {0, 1}}, wave)}, {"k2", k2}},
                       {{"l", 0.019687}, {"c10", 15.0}, {"c30", -4e4}});
  return program.Apply(Fft{.axes = {0, 1}, .inverse = true}, spectrum);
}

}  // namespace

absl::Status Atoms(const Client& client) {
  const std::vector<Column> columns = Decahedron();
  Program program;
  const Value exit_wave = program.Apply(
      Multislice{.sampling = {kImageSampling}, .energy = 300e3, .thickness = {kBond / 2}},
      ProjectedPotential(columns));
  const Value image = program.Evaluate("abs(w)**2", {{"w", ThroughLens(program, exit_wave)}});

  std::vector<int32_t> samples;
  samples.reserve(columns.size());
  for (const Column& column : columns) samples.push_back(SampleAt(column.place));
  const Value peaks = program.Apply(Take{}, {program.Apply(Reshape{{-1}}, image), samples});
  const Value bright = program.Apply(Reduce{}, program.Evaluate("p > 1.3", {{"p", peaks}}));

  PHASOR_ASSIGN_OR_RETURN(const Result result, client.Run(program, {image, bright}));
  PHASOR_RETURN_IF_ERROR(
      Report("Columns that outshine the vacuum", result.output(1), {std::ssize(columns)}));
  return SavePicture("atoms.png", result);
}

}  // namespace phasor::examples
