#include <random>

#include "conformance/harness.h"
#include "conformance/wave_text.h"

namespace phasor::test {
namespace {

// Lowering reads no elements, so these arrays need none.
HostArray Described(Shape shape, DType dtype = DType::kFloat32) {
  return {.spec = {dtype, std::move(shape)}};
}

void ExpectWaveError(const Request& request, const std::string& text,
                     absl::StatusCode code = absl::StatusCode::kInvalidArgument) {
  EXPECT_THAT(LowerCall(request).status(), FailsWith(code, text)) << request.call.substr(0, 200);
}

TEST(WaveErrorTest, OpticsNameTheFieldAndTheValue) {
  const auto expect = [](const std::string& optics, const std::string& text) {
    ExpectWaveError({"generate_propagator { shape: [4, 4] optics { " + optics + " } }"}, text);
    ExpectWaveError({"propagate { optics { " + optics + " } }", {Described({4, 4})}}, text);
  };
  expect("wavelength: 1 distance: 1", "optics.sampling has 0 values");
  expect("sampling: [1, 1, 1] wavelength: 1 distance: 1", "optics.sampling has 3 values");
  expect("sampling: [1, nan] wavelength: 1 distance: 1", "optics.sampling is nan");
  expect("sampling: 0 wavelength: 1 distance: 1", "optics.sampling is 0");
  expect("sampling: 1e-200 wavelength: 1 distance: 1", "optics.sampling is 1e-200");
  expect("sampling: 1 distance: 1", "optics.wavelength is 0");
  expect("sampling: 1 energy: -5 distance: 1", "optics.energy is -5");
  const std::string beam = "sampling: 1 wavelength: 1 ";
  expect(beam + "energy: 1 distance: 1", "both wavelength 1 and energy 1");
  expect(beam, "neither distance nor distances");
  expect(beam + "distance: 1 distances: 1", "both distance and distances");
  expect(beam + "distances: [1, inf]", "optics.distances is inf");
  expect(beam + "distance: -1e300", "optics.distance is -1e+300");
  expect(beam + "distances: " + ExactList(std::vector<double>(16385)), "at most 16384");
  expect(beam + "distance: 1 index: 0", "optics.index is 0");
  expect(beam + "distance: 1 kind: 7", "optics.kind is 7");
  expect(beam + "distance: 1 tilt_mrad: 1", "optics.tilt_mrad needs 2 values");
  expect(beam + "distance: 1 tilt_mrad: [0, 1600]", "optics.tilt_mrad is 1600");
}

TEST(WaveErrorTest, APropagatorNeedsOneValidGrid) {
  const std::string optics = "generate_propagator { " + OpticsText({}, {1});
  const HostArray k = Described({4});
  ExpectWaveError({optics + "}"}, "shape needs 2 extents");
  ExpectWaveError({optics + "shape: [0, 4] }"}, "shape is (0, 4)");
  ExpectWaveError({optics + "shape: [4294967296, 4294967296] }"}, "too large",
                  absl::StatusCode::kResourceExhausted);
  ExpectWaveError({optics + "shape: [4, 4] dtype: INT32 }"}, "dtype is int32");
  ExpectWaveError({optics + "shape: [4, 4] }", {k, k}}, "both a shape and frequency vectors");
  ExpectWaveError({optics + "}", {k}}, "\"k1\" is missing");
  ExpectWaveError({optics + "}", {k, Described({2, 2})}}, "k1 has shape (2, 2)");
  ExpectWaveError({optics + "}", {Described({4}, DType::kComplex64), k}}, "k0 is complex64");
  ExpectWaveError(
      {"generate_propagator { optics { wavelength: 1 distance: 1 antialias: true } }", {k, k}},
      "sampling has 0 values");
}

TEST(WaveErrorTest, PropagateNeedsFieldsAndOneBoundary) {
  const auto request = [](const char* more, const Shape& shape = {4, 6}) {
    return Request{PropagateCall({}, {1}, more), {Described(shape)}};
  };
  ExpectWaveError(request("", {4}), "input has shape (4,)");
  ExpectWaveError(request("", {4, 0}), "at least one of each");
  ExpectWaveError(request("pad: [8, 5]"), "pad is (8, 5)");
  ExpectWaveError(request("pad: [8, 8] periodic: true"), "both periodic and pad");
  ExpectWaveError(request("pad: [4194304, 4194304]", {2, 4, 6}), "too large",
                  absl::StatusCode::kResourceExhausted);
  // The tilt follows the edge of the cone, so light stays near the grid at any distance.
  ExpectWaveError(
      {PropagateCall({.tilt_mrad = {463.6476090008061, 0}}, {1e9}), {Described({4, 6})}},
      "open space would pad axis 0");
}

TEST(WaveErrorTest, MultisliceChecksItsParameters) {
  const auto expect = [](const std::string& fields, const std::string& text) {
    ExpectWaveError({"multislice { sampling: 1 " + fields + " }", {Described({3, 4, 6})}}, text);
  };
  expect("wavelength: 1 thickness: 1", "sigma is 0");
  expect("wavelength: 1 sigma: nan thickness: 1", "sigma is nan");
  expect("energy: 1 sigma: 1 thickness: 1", "both sigma 1 and energy 1");
  expect("sigma: 1 thickness: 1", "multislice.wavelength is 0");
  expect("energy: 1", "thickness has 0 values");
  expect("energy: 1 thickness: [1, 2]", "each of the 3 slices");
  expect("energy: 1 thickness: -1", "thickness is -1");
  const std::string valid = "energy: 1 thickness: 1 ";
  expect(valid + "slices: [0, 3]", "slices holds 3");
  expect(valid + "slices: -1", "slices holds -1");
  expect(valid + "slices: " + ExactList(std::vector<double>(16385)), "at most 16384");
  expect(valid + "depths: [2, 2]", "depths holds 2 at place 1");
  expect(valid + "depths: 4", "from 1 to 3");
  expect(valid + "pattern_shape: [5, 2]", "pattern_shape is (5, 2)");
}

TEST(WaveErrorTest, MultisliceChecksItsArrays) {
  const std::string call = "multislice { sampling: 1 energy: 1 thickness: 1 }";
  const HostArray stack = Described({3, 4, 6});
  const HostArray plane = Described({4, 6});
  ExpectWaveError({call}, "\"potential\" is missing");
  ExpectWaveError({call, {plane}}, "potential has shape (4, 6)");
  ExpectWaveError({call, {Described({1 << 30, 4, 6})}}, "at most 16384");
  ExpectWaveError({call, {{"potential", stack}, {"transmission", stack}}}, "both a potential");
  ExpectWaveError({call, {stack, Described({6, 4})}}, "must be the slices' (4, 6)");
  ExpectWaveError({call, {stack, {"positions", Described({5, 2})}}}, "need a probe");
  ExpectWaveError({call, {stack, plane, Described({5, 3})}}, "positions has shape (5, 3)");
  ExpectWaveError({call, {stack, {"detectors", plane}}}, "give [detector, rows, columns]");
  ExpectWaveError({call, {stack, {"detectors", Described({1, 4, 6}, DType::kComplex64)}}},
                  "detectors is complex64");
  ExpectWaveError({call, {stack, {"propagator", plane}}}, "replaces thickness");
  ExpectWaveError(
      {"multislice {}", {{"transmission", stack}, {"propagator", Described({2, 4, 6})}}},
      "propagator has 2 slices");
}

TEST(WaveErrorTest, ExtremeSizesAndNumbersAreLoweredOrRefused) {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): the same requests every run.
  const auto extent = [&] { return std::array{1, 1, 2, 37, 1 << 14, 1 << 21}[random() % 6]; };
  const auto length = [&] { return std::array{1e-30, 1e-7, 0.5, 1.0, 1e9, 1e30}[random() % 6]; };
  int lowered = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Space space = {
        extent(),       extent(),     {length(), length()}, length(), {0, 500.0 * (trial % 4)},
        trial % 3 == 0, trial % 5 < 3};
    const HostArray planes = Described({extent(), space.rows, space.columns});
    const HostArray stack = Described({extent(), 2, space.rows, space.columns});
    for (const Request& request :
         {Request{PropagateCall(space, {length(), -length()}), {planes}},
          Request{MultisliceCall(space, length(), {length()}, "depths: [1, 2]"),
                  {stack, planes, {"detectors", planes}}}}) {
      const absl::Status status = LowerCall(request).status();
      lowered += status.ok() ? 1 : 0;
      ASSERT_TRUE(status.ok() || absl::IsInvalidArgument(status) ||
                  absl::IsResourceExhausted(status));
    }
  }
  EXPECT_GT(lowered, 200);
}

}  // namespace
}  // namespace phasor::test
