// Records an in-line hologram of a diatom 12 mm from a sensor, finds that distance again from the
// hologram alone, and draws the hologram beside the refocused image. Lengths are in metres.

#include "client/examples/examples.h"

namespace phasor::examples {
namespace {

constexpr int64_t kSensorSide = 384;

// Light beyond the sensor is part of the same plane wave, so only the scattered part of a field
// is carried through open space.
Value Carry(Program& program, const Value& scattered, std::vector<double> distances) {
  return program.Apply(Propagate{.sampling = {4e-6},
                                 .wavelength = 532e-9,
                                 .distances = std::move(distances),
                                 .dtype = DType::kComplex64},
                       scattered);
}

// What a lacy shell with twelve spines takes from a plane wave of amplitude 1.
Value Diatom(Program& program) {
  const auto along = [&](int axis) {
    return program.Apply(Grid{Grid::Kind::kCenteredCoordinates, {kSensorSide, kSensorSide}, axis});
  };
  const Value z = program.Evaluate("x + 1j*y", {{"y", along(0)}, {"x", along(1)}});
  const Value r = program.Evaluate("abs(z)", {{"z", z}});
  const Value a = program.Evaluate("angle(z)", {{"z", z}});
  return program.Evaluate(
      "-0.7 * maximum(maximum(exp(-((r - 88 - 22*cos(12*a))/2.4)**2),"
      "                       exp(-((r - 44 + 14*cos(12*a))/2)**2)),"
      "               maximum(exp(-(r*sin(6*a)/10)**2 - ((r - 72)/66)**16),"
      "                       exp(-((r - 12)/2)**2)))",
      {{"r", r}, {"a", a}});
}

}  // namespace

absl::Status Hologram(const Client& client) {
  Program record;
  const Value fringes =
      record.Evaluate("abs(1 + s)**2 - 1", {{"s", Carry(record, Diatom(record), {12e-3})}});
  PHASOR_ASSIGN_OR_RETURN(const Result hologram, client.Run(record, fringes, {.keep = true}));

  // In focus, the scattered light gathers in the fewest samples.
  std::vector<double> distances(17);
  for (int mm = 0; mm < std::ssize(distances); ++mm) distances[mm] = -1e-3 * mm;
  Program refocus;
  const Value plane = refocus.Apply(Reshape{{kSensorSide, kSensorSide}}, hologram);
  const Value stack = refocus.Evaluate("abs(s)", {{"s", Carry(refocus, plane, distances)}});
  const Value contrast =
      refocus.Apply(Reduce{Reduce::Kind::kSum, {1, 2}}, refocus.Evaluate("s**4", {{"s", stack}}));
  const Value best = refocus.Apply(Reduce{Reduce::Kind::kArgmax}, contrast);
  const Value both =
      refocus.Evaluate("best * second", {{"best", best}, {"second", std::vector<int32_t>{0, 1}}});
  const Value pictures = refocus.Apply(Take{}, {stack, both});

  PHASOR_ASSIGN_OR_RETURN(const Result result, client.Run(refocus, {pictures, best}));
  PHASOR_RETURN_IF_ERROR(Report("Sharpest distance in mm", result.output(1), {12}));
  return SavePicture("hologram.png", result);
}

}  // namespace phasor::examples
