#include <cmath>
#include <numbers>

#include "conformance/harness.h"
#include "conformance/wave_text.h"

namespace phasor::test {
namespace {

constexpr double kSigma = 0.7;
constexpr double kThickness = 2;
constexpr double kSingleSlices = 2e-6;
constexpr double kDoubleSlices = 1e-13;

Space Microscope(int64_t rows, int64_t columns, bool antialias = true) {
  return {rows, columns, {0.11, 0.1}, 0.025, {7, -4}, false, antialias};
}

// The wave after `count` planes of `potential`, from plane `first` on.
WideVector ExitWave(WideVector wave, const HostArray& potential, const Space& space, int first,
                    int count) {
  for (int slice = first; slice < first + count; ++slice) {
    wave = CrossSlice(std::move(wave), PlaneOf(potential, slice), kSigma, kThickness, space);
  }
  return wave;
}

using MultisliceGridTest = testing::TestWithParam<Space>;
INSTANTIATE_TEST_SUITE_P(Grids, MultisliceGridTest,
                         testing::Values(Microscope(234, 432), Microscope(250, 1000),
                                         Microscope(101, 67), Microscope(1024, 64),
                                         Microscope(128, 128, false), Microscope(45, 26, false),
                                         Microscope(1, 50), Microscope(3, 1)),
                         [](const auto& instance) {
                           return absl::StrFormat("%dx%d", instance.param.rows,
                                                  instance.param.columns);
                         });

TEST_P(MultisliceGridTest, AgreesWithThePlainLoop) {
  const Space space = GetParam();
  const HostArray potential = RandomArray(DType::kFloat32, {2, space.rows, space.columns});
  const HostArray wave = RandomArray(DType::kComplex64, {space.rows, space.columns}, 2);
  EXPECT_TRUE(IsClose(Compute(MultisliceCall(space, kSigma, {kThickness}), {potential, wave}),
                      wave.spec, ExitWave(wave.values(), potential, space, 0, 2), kSingleSlices));
}

TEST(MultisliceTest, APlaneWaveCrossesRepeatedSlicesOfTheirOwnThickness) {
  const Space space = Microscope(30, 56);
  const HostArray absorbing = RandomArray(DType::kComplex128, {3, 30, 56});
  const std::vector<double> thickness = {1.5, 0, 1.5};
  WideVector wave(space.size(), 1);
  WideVector expected;
  for (const int slice : {2, 0, 1, 2}) {
    wave = CrossSlice(wave, PlaneOf(absorbing, slice), kSigma, thickness[slice], space);
    if (slice != 0) Append(expected, wave);
  }
  const std::string call =
      MultisliceCall(space, kSigma, thickness, "slices: [2, 0, 1, 2, 0] depths: [1, 3, 4]");
  EXPECT_TRUE(IsClose(Compute(call, {absorbing}), {DType::kComplex128, {3, 30, 56}}, expected,
                      kDoubleSlices));
}

TEST(MultisliceTest, TakesTheCallersTransmissionsAndPropagatorsAsTheyAre) {
  const Space space = Microscope(12, 20);
  const HostArray t = RandomArray(DType::kComplex64, {2, 12, 20}, 1);
  const HostArray p = RandomArray(DType::kComplex64, {2, 12, 20}, 2);
  const HostArray wave = RandomArray(DType::kComplex64, {12, 20}, 3);
  WideVector expected = wave.values();
  for (const int slice : {1, 0, 1}) {
    for (int64_t i = 0; i < space.size(); ++i) expected[i] *= t[slice * space.size() + i];
    expected = FilterPlane(expected, PlaneOf(p, slice), space);
  }
  EXPECT_TRUE(IsClose(
      Compute("multislice { slices: [1, 0, 1] }", {{"transmission", t}, {"propagator", p}, wave}),
      wave.spec, expected, kSingleSlices));
}

TEST(MultisliceTest, EachWaveOfABatchMeetsEachConfiguration) {
  const Space space = Microscope(18, 40);
  const HostArray potential = RandomArray(DType::kFloat32, {2, 2, 18, 40});
  const HostArray waves = RandomArray(DType::kComplex64, {5, 18, 40}, 2);
  WideVector expected;
  for (int i = 0; i < 5 * 2 * 2; ++i) {
    Append(expected, ExitWave(PlaneOf(waves, i / 4), potential, space, i / 2 % 2 * 2, 1 + i % 2));
  }
  const std::string call = MultisliceCall(space, kSigma, {kThickness}, "depths: [1, 2]");
  for (const int64_t round_bytes : {1 << 30, 50'000}) {
    EXPECT_TRUE(IsClose(Compute(call, {potential, waves}, {.limits = {.round_bytes = round_bytes}}),
                        {DType::kComplex64, {5, 2, 2, 18, 40}}, expected, kSingleSlices));
  }
}

class ManySlicesTest : public testing::TestWithParam<std::pair<int64_t, int64_t>> {};

TEST_P(ManySlicesTest, SinglePrecisionStaysCloseToDouble) {
  const auto [rows, columns] = GetParam();
  const Space space = Microscope(rows, columns);
  const HostArray potential = RandomArray(DType::kFloat32, {4, rows, columns});
  std::string slices;
  for (int cell = 0; cell < 50; ++cell) slices += "slices: [0, 1, 2, 3] ";
  ASSERT_OK_AND_ASSIGN(
      const HostArray wide,
      Compute(MultisliceCall(space, 0.1, {kThickness}, slices + "dtype: COMPLEX128"), {potential}));
  const absl::StatusOr<HostArray> narrow =
      Compute(MultisliceCall(space, 0.1, {kThickness}, slices), {potential});
  EXPECT_TRUE(IsClose(narrow, {DType::kComplex64, {rows, columns}}, wide.values(), 200 * 2e-7));
}

INSTANTIATE_TEST_SUITE_P(Grids, ManySlicesTest,
                         testing::ValuesIn(std::vector<std::pair<int64_t, int64_t>>{
                             {32, 48}, {234, 432}, {256, 512}, {1000, 1024}}));

// Seven positions, two detectors and patterns of 5 x 50, averaged over three configurations.
class ScanTest : public testing::Test {
 protected:
  Request Scan(const HostArray& potential) const {
    return {MultisliceCall(space_, kSigma, {kThickness}, "pattern_shape: [5, 50]"),
            {potential, probe_, positions_, detectors_}};
  }

  WideVector MeanPower(int position) const {
    WideVector ramp(space_.size());
    for (int64_t i = 0; i < space_.size(); ++i) {
      const Wide turns = space_.Frequency(0, i) * positions_[2 * position] +
                         space_.Frequency(1, i) * positions_[2 * position + 1];
      ramp[i] = std::exp(Wide(0, -2 * std::numbers::pi) * turns);
    }
    const WideVector probe = FilterPlane(probe_.values(), ramp, space_);
    WideVector power(space_.size());
    for (const int first : {0, 2, 4}) {
      const WideVector spectrum = PlaneDft(ExitWave(probe, potential_, space_, first, 2), space_);
      for (int64_t i = 0; i < space_.size(); ++i) power[i] += std::norm(spectrum[i]) / 3;
    }
    return power;
  }

  void ExpectMeasurements(const ops::Limits& limits) const {
    WideVector intensities(14);
    WideVector patterns;
    for (int position = 0; position < 7; ++position) {
      const WideVector power = MeanPower(position);
      for (int64_t i = 0; i < 2 * space_.size(); ++i) {
        intensities[2 * position + i / space_.size()] += detectors_[i] * power[i % space_.size()];
      }
      for (int i = 0; i < 5 * 50; ++i) {
        patterns.push_back(power[(i / 50 - 2 + 24) % 24 * 60 + (i % 50 - 25 + 60) % 60]);
      }
    }
    const Request scan = Scan(potential_);
    ASSERT_OK_AND_ASSIGN(const NamedArrays outputs,
                         RunCall(scan.call, scan.inputs, {.limits = limits}));
    ASSERT_THAT(outputs, testing::ElementsAre(testing::Field(&NamedArray::name, "intensities"),
                                              testing::Field(&NamedArray::name, "patterns")));
    EXPECT_TRUE(IsClose(outputs[0].array, {DType::kFloat32, {7, 2}}, intensities, kSingleSlices));
    EXPECT_TRUE(IsClose(outputs[1].array, {DType::kFloat32, {7, 5, 50}}, patterns, kSingleSlices));
  }

  const Space space_ = Microscope(24, 60);
  const HostArray potential_ = RandomArray(DType::kFloat32, {3, 2, 24, 60}, 1);
  const HostArray probe_ = RandomArray(DType::kComplex64, {24, 60}, 2);
  const HostArray detectors_ = RandomArray(DType::kBool, {2, 24, 60}, 3);
  HostArray positions_ = RandomArray(DType::kFloat64, {7, 2}, 4);
};

TEST_F(ScanTest, GivesDetectorSumsAndCentredPatterns) { ExpectMeasurements({}); }

TEST_F(ScanTest, GivesTheSameInEvenRounds) {
  const ops::Limits six_positions = {.round_bytes = 6 * 3 * space_.size() * 8};
  ASSERT_OK_AND_ASSIGN(const plan::Graph graph, LowerCall(Scan(potential_), six_positions));
  ASSERT_TRUE(graph.rounds().has_value());
  EXPECT_EQ(graph.rounds()->rows_per_round, 4);
  ExpectMeasurements(six_positions);
  ExpectMeasurements({.round_bytes = 1});
}

TEST_F(ScanTest, ThreeEqualConfigurationsGiveWhatOneGives) {
  const auto repeated = [&](int64_t i) { return potential_[i % (2 * space_.size())]; };
  const Request one = Scan(GenerateArray(DType::kFloat32, {2, 24, 60}, repeated));
  const Request three = Scan(GenerateArray(DType::kFloat32, {3, 2, 24, 60}, repeated));
  ASSERT_OK_AND_ASSIGN(const HostArray expected, Compute(one.call, one.inputs));
  EXPECT_TRUE(IsClose(Compute(three.call, three.inputs), expected.spec, expected.values()));
}

TEST_F(ScanTest, APositionThatIsNotFiniteFailsOnlyItsOwnCall) {
  const Request good = Scan(potential_);
  positions_.Set(9, INFINITY);
  EXPECT_THAT(RunBatch({Scan(potential_), good}),
              testing::ElementsAre(
                  FailsWith(absl::StatusCode::kInvalidArgument, "positions holds inf"), IsOk()));
}

}  // namespace
}  // namespace phasor::test
