#include <cmath>

#include "conformance/harness.h"
#include "conformance/wave_text.h"

namespace phasor::test {
namespace {

double Miss(Wide actual, Wide expected) { return static_cast<double>(std::abs(actual - expected)); }

TEST(PropagatorTest, RowsAndColumnsKeepTheirOwnFrequencies) {
  ASSERT_OK_AND_ASSIGN(const HostArray h,
                       Compute(PropagatorCall({.rows = 4, .columns = 6, .wavelength = 0.5}, {2})));
  EXPECT_EQ(h.spec, (plan::ArraySpec{DType::kComplex64, {4, 6}}));
  EXPECT_LT(Miss(h[6], {0.980785, -0.195090}), 1e-6);
  EXPECT_LT(Miss(h[1], {0.996195, -0.087156}), 1e-6);
}

TEST(PropagatorTest, FrequenciesTurnNegativeAtTheMidpoint) {
  ASSERT_OK_AND_ASSIGN(const HostArray odd, Compute(PropagatorCall({1, 5}, {1})));
  EXPECT_LT(Miss(odd[2], {0.876307, -0.481754}), 1e-6);
  EXPECT_LT(Miss(odd[3], {0.876307, -0.481754}), 1e-6);

  // Only a tilt shows a frequency's sign.
  const Space space = {.rows = 300, .columns = 1, .wavelength = 1e-20, .tilt_mrad = {100, 0}};
  ASSERT_OK_AND_ASSIGN(const HostArray even, Compute(PropagatorCall(space, {1 / std::tan(0.1)})));
  EXPECT_LT(Miss(even[150], RootOfUnity(150, 300)), 1e-6);
  EXPECT_LT(Miss(even[151], RootOfUnity(149, 300)), 1e-6);
  EXPECT_TRUE(IsClose(Compute(PropagatorCall(space, {3})), even.spec, TransferFunction(space, 3)));
}

TEST(PropagatorTest, ANegativeDistanceGivesTheBareChirp) {
  const Space space = {.rows = 400, .columns = 300, .sampling = {0.1, 0.1}};
  WideVector expected(space.size());
  for (int64_t i = 0; i < space.size(); ++i) {
    // On an extent of 40 x 30 with dz = 2, the phase is a^2 / 1600 + b^2 / 900 turns.
    const int64_t a = (i / 300 + 200) % 400 - 200;
    const int64_t b = (i % 300 + 150) % 300 - 150;
    expected[i] = RootOfUnity((9 * a * a + 16 * b * b) % 14400, 14400);
  }
  EXPECT_TRUE(
      IsClose(Compute(PropagatorCall(space, {-2})), {DType::kComplex64, {400, 300}}, expected));
  // Rounding 0.1 itself moves a phase of 50 turns by this much.
  EXPECT_TRUE(IsClose(Compute(PropagatorCall(space, {-2}, "dtype: COMPLEX128")),
                      {DType::kComplex128, {400, 300}}, expected, 5e-14));
}

TEST(PropagatorTest, TakesTheCallersFrequencies) {
  const Space space = {.rows = 7, .columns = 4, .sampling = {0.5, 2}, .wavelength = 0.3};
  const HostArray k0 =
      GenerateArray(DType::kFloat64, {7}, [&](int64_t i) { return space.Frequency(0, i * 4); });
  HostArray k1 =
      GenerateArray(DType::kFloat32, {4}, [&](int64_t i) { return space.Frequency(1, i); });
  const std::string call = "generate_propagator { optics { wavelength: 0.3 distances: [5] } }";
  EXPECT_TRUE(
      IsClose(Compute(call, {k0, k1}), {DType::kComplex64, {1, 7, 4}}, TransferFunction(space, 5)));

  k1.Set(2, NAN);
  EXPECT_THAT(Compute(call, {k0, k1}), FailsWith(absl::StatusCode::kInvalidArgument, "k1 holds"));
}

TEST(PropagatorTest, EvanescentWavesDecayForEitherSign) {
  const Space space = {.rows = 4, .columns = 4, .sampling = {0.25, 0.25}, .angular_spectrum = true};
  for (const double z : {1, -1}) {
    ASSERT_OK_AND_ASSIGN(const HostArray h, Compute(PropagatorCall(space, {z})));
    EXPECT_LT(Miss(h[8], 1.877853e-5), 1e-10);
  }
}

TEST(PropagatorTest, SinglePrecisionKeepsAPhaseOfManyTurns) {
  for (const bool angular_spectrum : {false, true}) {
    const Space space = {48, 64, {2e-6, 2e-6}, 633e-9, {0, 0}, angular_spectrum};
    EXPECT_TRUE(IsClose(Compute(PropagatorCall(space, {0.1})), {DType::kComplex64, {48, 64}},
                        TransferFunction(space, 0.1)));
  }
}

TEST(PropagatorTest, TiltAndAperturesCombineAtEachDistance) {
  for (const bool angular_spectrum : {false, true}) {
    const Space space = {33, 50, {0.3, 0.2}, 1, {70, -120}, angular_spectrum, true, true};
    const std::vector<double> distances = {-3, 0.1, 7};
    WideVector expected;
    for (const double z : distances) Append(expected, TransferFunction(space, z));
    EXPECT_TRUE(IsClose(Compute(PropagatorCall(space, distances, "dtype: COMPLEX128")),
                        {DType::kComplex128, {3, 33, 50}}, expected, 1e-13));
  }
}

TEST(PropagatorTest, AnIndexOrAnEnergySetsTheWavelength) {
  const auto check = [](const char* optics, double wavelength) {
    const Space space = {.rows = 4, .columns = 6, .wavelength = wavelength};
    return IsClose(Compute(absl::StrFormat("generate_propagator { shape: [4, 6] optics { %s %s } }",
                                           "sampling: 1 distance: 9", optics)),
                   {DType::kComplex64, {4, 6}}, TransferFunction(space, 9));
  };
  EXPECT_TRUE(check("wavelength: 0.6 index: 1.5", 0.4));
  EXPECT_TRUE(check("energy: 300000", 0.01968749));
}

TEST(PropagatorTest, CallsWithOtherNumbersShareALaunch) {
  const Space a = {.rows = 4, .columns = 6, .wavelength = 0.5};
  const Space b = {4, 6, {0.7, 0.9}, 0.2, {5, 6}};
  const auto results = RunBatch({{PropagatorCall(a, {2})}, {PropagatorCall(b, {-3})}});
  ASSERT_THAT(results, testing::Each(IsOk()));
  const plan::ArraySpec spec = {DType::kComplex64, {4, 6}};
  EXPECT_TRUE(IsClose(results[0]->front().array, spec, TransferFunction(a, 2)));
  EXPECT_TRUE(IsClose(results[1]->front().array, spec, TransferFunction(b, -3)));
}

}  // namespace
}  // namespace phasor::test
