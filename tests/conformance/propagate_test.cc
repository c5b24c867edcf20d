#include <functional>

#include "conformance/harness.h"
#include "conformance/wave_text.h"

namespace phasor::test {
namespace {

constexpr double kBeamWaist = 50e-6;

Space LaserBench(int64_t rows, int64_t columns, bool angular_spectrum) {
  return {rows, columns, {8e-6, 8e-6}, 633e-9, {0, 0}, angular_spectrum};
}

// Propagates `field` in open space, and checks each distance against its own reference.
void ExpectEachPlane(const Space& space, const WideVector& field,
                     const std::vector<double>& distances, double tolerance,
                     const std::function<WideVector(double)>& reference) {
  const HostArray input = MakeArray(DType::kComplex64, {space.rows, space.columns}, field);
  ASSERT_OK_AND_ASSIGN(const HostArray output, Compute(PropagateCall(space, distances), {input}));
  ASSERT_EQ(output.spec.size(), space.size() * std::ssize(distances));
  for (int i = 0; i < std::ssize(distances); ++i) {
    EXPECT_LT(RelativeError(PlaneOf(output, i), reference(distances[i])), tolerance)
        << "at distance " << distances[i];
  }
}

void ExpectGaussianBeam(const Space& space, const std::vector<double>& distances,
                        std::array<double, 2> offset = {0, 0}) {
  ExpectEachPlane(space, GaussianBeam(space, kBeamWaist, 0, offset), distances, 1e-4,
                  [&](double z) { return GaussianBeam(space, kBeamWaist, z, offset); });
}

// The parameter is true for the angular spectrum, false for Fresnel.
using PropagateTest = testing::TestWithParam<bool>;
INSTANTIATE_TEST_SUITE_P(Kinds, PropagateTest, testing::Bool(), [](const auto& instance) {
  return instance.param ? "AngularSpectrum" : "Fresnel";
});

TEST_P(PropagateTest, AGaussianBeamMatchesItsClosedFormNearAndFar) {
  // The method changes at 51.8 mm.
  ExpectGaussianBeam(LaserBench(256, 256, GetParam()), {0, 0.01, 0.05, 0.053, 0.3, 5, -0.02, -1});
}

TEST_P(PropagateTest, OneDistanceAloneChoosesTheSameWay) {
  for (const double z : {0.01, 5.0, -0.2}) ExpectGaussianBeam(LaserBench(64, 80, GetParam()), {z});
}

TEST_P(PropagateTest, TheAxesOfAnOblongGridChangeMethodAtDifferentDistances) {
  Space space = LaserBench(64, 250, GetParam());
  space.sampling = {8e-6, 6e-6};
  ExpectGaussianBeam(space, {0.005, 0.02, -0.027, 0.04}, {20e-6, -400e-6});
}

TEST_P(PropagateTest, ATiltedBeamDriftsAndDoesNotComeBack) {
  Space space = LaserBench(96, 96, GetParam());
  space.tilt_mrad = {3, -5};
  ExpectGaussianBeam(space, {0.01, 0.019, 0.021, 0.06, -0.08});
}

TEST_P(PropagateTest, ABeamTiltedRightOffTheGridLeavesItDark) {
  Space space = LaserBench(64, 64, GetParam());
  space.tilt_mrad = {0, 100};
  // The beam drifts by two grids, by four, and by four hundred: periodically, back to the middle.
  ExpectEachPlane(space, GaussianBeam(space, kBeamWaist, 0), {0.0102, -0.0204, 2.04}, 1e-5,
                  [&](double /*z*/) { return WideVector(space.size()); });
}

TEST_P(PropagateTest, PeriodicAndPaddedGridsUseThePlainTransferFunction) {
  const Space space = {21, 30, {0.4, 0.3}, 1, {20, 0}, GetParam(), false, true};
  const HostArray fields = RandomArray(DType::kComplex128, {2, 1, 21, 30});
  const auto check = [&](const std::vector<double>& distances, const char* boundary,
                         std::array<int64_t, 2> padded, const Shape& shape) {
    WideVector expected;
    for (const double z : distances) {
      for (const int i : {0, 1}) {
        Append(expected, PropagatePadded(PlaneOf(fields, i), space, padded, z));
      }
    }
    return IsClose(Compute(PropagateCall(space, distances, boundary), {fields}),
                   {DType::kComplex128, shape}, expected, 1e-13);
  };
  EXPECT_TRUE(check({3}, "periodic: true", {21, 30}, {2, 1, 21, 30}));
  EXPECT_TRUE(check({3, -9, 0.1}, "periodic: true", {21, 30}, {3, 2, 1, 21, 30}));
  EXPECT_TRUE(check({-3, 9}, "pad: [32, 37]", {32, 37}, {2, 2, 1, 21, 30}));
}

TEST_P(PropagateTest, AnEmptyBatchGivesAnEmptyResult) {
  const Space space = LaserBench(4, 4, GetParam());
  const HostArray fields = MakeArray(DType::kFloat32, {0, 4, 4}, {});
  for (const char* boundary : {"", "periodic: true", "pad: [6, 7]"}) {
    EXPECT_TRUE(IsExactly(Compute(PropagateCall(space, {1}, boundary), {fields}),
                          {DType::kComplex64, {0, 4, 4}}, {}));
    EXPECT_TRUE(IsExactly(Compute(PropagateCall(space, {1e-4, 1}, boundary), {fields}),
                          {DType::kComplex64, {2, 0, 4, 4}}, {}));
  }
}

TEST(PropagateOpenTest, ANarrowBeamThatSpreadsSteeplyDoesNotWrap) {
  const Space space = {40, 48, {0.45, 0.4}, 1, {0, 0}, /*angular_spectrum=*/true};
  const WideVector field = GaussianBeam(space, 1.3, 0);
  ExpectEachPlane(space, field, {0.3, 9, -14, 25}, 1e-4, [&](double z) {
    return PropagatePadded(field, space, {384, 384}, z);
  });
}

TEST(PropagateOpenTest, ARealImageTakesTheApertureOnTheDoubledGrid) {
  const Space space = {.rows = 20, .columns = 27, .antialias = true};
  const HostArray image = RandomArray(DType::kUint8, {20, 27});
  EXPECT_TRUE(IsClose(Compute(PropagateCall(space, {7}, "dtype: COMPLEX64"), {image}),
                      {DType::kComplex64, {20, 27}},
                      PropagatePadded(image.values(), space, {40, 54}, 7)));
}

}  // namespace
}  // namespace phasor::test
