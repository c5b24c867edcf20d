// The answers of abTEM, HCIPy, prysm and Chromatix.

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "client/files/npy.h"
#include "conformance/harness.h"
#include "conformance/wave_text.h"
#include "ops/dtype.h"

namespace phasor::test {
namespace {

constexpr double kSingleCaseTolerance = 2e-5;

class WaveCaseTest : public testing::Test {
 protected:
  void SetUp() override {
    if (!FindCases("waves")) GTEST_SKIP() << "the reference cases are absent; set PHASOR_CASES";
  }

  // Makes `name` the current case, and returns its grid and beam.
  Space Open(const std::string& name) {
    folder_ = *FindCases("waves") / name;
    const auto description = nlohmann::json::parse(std::ifstream(folder_ / "case.json"));
    params_ = description["params"];
    tolerance_ = description["tolerance"]["rel_l2"];
    return {.rows = params_["shape"][0],
            .columns = params_["shape"][1],
            .sampling = params_["sampling"],
            .wavelength = params_["wavelength"],
            .angular_spectrum = description["kind"] == "asm",
            .antialias = params_.contains("antialias_cutoff"),
            .band_limit = params_.contains("band_limit")};
  }

  HostArray Load(const std::string& name) const {
    const files::Array array = files::ReadNpy(folder_ / (name + ".npy")).value();
    return {{*ops::FromProto(array.dtype), Shape(array.shape.begin(), array.shape.end())},
            {reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size()}};
  }

  testing::AssertionResult Matches(const absl::StatusOr<HostArray>& actual, const std::string& name,
                                   DType dtype = DType::kComplex64) const {
    const HostArray expected = Load(name);
    return IsClose(actual, {dtype, expected.spec.shape}, expected.values(),
                   std::max(tolerance_, plan::IsSingle(dtype) ? kSingleCaseTolerance : 0));
  }

  void ExpectStack(const Space& space, const std::string& boundary) const {
    const std::vector<double> z = params_["z"];
    EXPECT_TRUE(Matches(Compute(PropagateCall(space, z, boundary), {Load("field")}), "stack"));
    EXPECT_TRUE(
        Matches(Compute(PropagateCall(space, z, boundary + " dtype: COMPLEX128"), {Load("field")}),
                "stack", DType::kComplex128));
  }

  std::string Padding() const { return "pad: " + params_["padded_shape"].dump(); }

  std::string SlicesCall(const Space& space, const std::string& more = "") const {
    return MultisliceCall(space, params_["sigma"], params_["slice_thickness"], more);
  }

  // Checks a scan's measurements, and returns its waves.
  absl::StatusOr<HostArray> ExpectScan(const Space& space, const char* pattern_shape) const {
    PHASOR_ASSIGN_OR_RETURN(
        const NamedArrays outputs,
        RunCall(SlicesCall(space, absl::StrFormat("waves: true pattern_shape: %s", pattern_shape)),
                {Load("potential"), Load("probe"), Load("positions"), Load("masks")}));
    EXPECT_TRUE(Matches(outputs.at(1).array, "intensities", DType::kFloat32));
    EXPECT_TRUE(Matches(outputs.at(2).array, "patterns", DType::kFloat32));
    const HostArray expected = Load("intensities");
    for (int64_t i = 0; i < expected.spec.size(); ++i) {
      EXPECT_LT(RelativeError({outputs[1].array[i]}, {expected[i]}), 5e-5) << "intensity " << i;
    }
    return outputs[0].array;
  }

  std::filesystem::path folder_;
  nlohmann::json params_;
  double tolerance_ = 0;
};

TEST_F(WaveCaseTest, Propagator) {
  Space space = Open("a_propagator");
  const double dz = params_["dz"];
  EXPECT_TRUE(Matches(Compute(PropagatorCall(space, {0})), "aperture"));
  EXPECT_TRUE(Matches(Compute(PropagatorCall(space, {dz})), "propagator"));
  Space bare = space;
  bare.antialias = false;
  EXPECT_TRUE(Matches(Compute(PropagatorCall(bare, {dz})), "bare"));
  space.tilt_mrad = params_["tilt_mrad"];
  EXPECT_TRUE(Matches(Compute(PropagatorCall(space, {dz})), "tilted"));
  EXPECT_TRUE(Matches(Compute(PropagatorCall(space, {-dz})), "tilted_back"));
}

TEST_F(WaveCaseTest, ExitWave) {
  Space space = Open("b_exit_wave");
  const HostArray potential = Load("potential");
  EXPECT_TRUE(Matches(Compute(SlicesCall(space), {potential}), "exit_wave"));
  const std::string depths = "depths: " + params_["series_after_slices"].dump();
  EXPECT_TRUE(Matches(Compute(SlicesCall(space, depths), {potential}), "thickness_series"));
  space.tilt_mrad = params_["tilt_mrad"];
  EXPECT_TRUE(Matches(Compute(SlicesCall(space), {potential}), "exit_wave_tilted"));
}

TEST_F(WaveCaseTest, TransmissionFromAnEnergy) {
  const Space space = Open("b_exit_wave");
  const std::string call = absl::StrFormat("multislice { sampling: %.17g energy: %s slices: 0 }",
                                           space.sampling[0], params_["energy_eV"].dump());
  const HostArray ones =
      GenerateArray(DType::kFloat32, {space.rows, space.columns}, [](int64_t) { return 1; });
  EXPECT_TRUE(Matches(Compute(call, {Load("potential"), {"propagator", ones}}), "transmission0"));
}

TEST_F(WaveCaseTest, HrtemImageAsAProgram) {
  const Space space = Open("b_exit_wave");
  const std::string grid = absl::StrFormat("kind: FREQUENCIES shape: [%d, %d] sampling: %.17g",
                                           space.rows, space.columns, space.sampling[0]);
  const nlohmann::json& lens = params_["ctf"];
  const std::string program = absl::StrFormat(
      R"text(program {
        steps { name: "wave" inputs: "potential" %1$s }
        steps { name: "spectrum" inputs: "wave" fft { axes: [0, 1] } }
        steps { name: "k0" grid { %2$s axis: 0 } }
        steps { name: "k1" grid { %2$s axis: 1 } }
        steps { name: "alpha" evaluate { formula: "%3$.17g * sqrt(k0**2 + k1**2)" } }
        steps { name: "chi"
                evaluate { formula: "2*pi/%3$.17g * (alpha**2/2*%4$s + alpha**4/4*%5$s)" } }
        steps { name: "lens"
                evaluate { formula: "spectrum * exp(-1j*chi) * (alpha <= %6$s/1000)" } }
        steps { name: "field" inputs: "lens" fft { axes: [0, 1] inverse: true dtype: COMPLEX64 } }
        steps { name: "image" evaluate { formula: "abs(field)**2" } }
      })text",
      SlicesCall(space), grid, space.wavelength, lens["C10"].dump(), lens["C30"].dump(),
      lens["semiangle_mrad"].dump());
  EXPECT_TRUE(Matches(Compute(program, {{"potential", Load("potential")}}), "hrtem_image",
                      DType::kFloat32));
}

TEST_F(WaveCaseTest, Scan) {
  ASSERT_OK_AND_ASSIGN(const HostArray waves, ExpectScan(Open("c_stem"), "[64, 64]"));
  EXPECT_LT(RelativeError(PlaneOf(waves, 15), Load("exit_wave_last").values()), tolerance_);
}

TEST_F(WaveCaseTest, FrozenPhonons) {
  ASSERT_OK_AND_ASSIGN(const HostArray waves, ExpectScan(Open("c2_frozen_phonon"), "[42, 42]"));
  EXPECT_EQ(waves.spec.shape, (Shape{6, 4, 64, 72}));
}

// Open space is twice the size too, and these distances need no impulse response.
TEST_F(WaveCaseTest, AngularSpectrum) {
  const Space space = Open("d_angular_spectrum");
  ExpectStack(space, Padding());
  ExpectStack(space, "");
}

TEST_F(WaveCaseTest, LongDistance) {
  const Space space = Open("e_long_distance");
  ExpectStack(space, Padding());
  ExpectStack(space, "");
}

TEST_F(WaveCaseTest, Fresnel) {
  const Space space = Open("f_fresnel");
  ExpectStack(space, "periodic: true");
  const double last = params_["z"].back();
  EXPECT_TRUE(Matches(Compute(PropagatorCall(space, {last}, "dtype: COMPLEX128")), "transfer_last",
                      DType::kComplex128));
}

TEST_F(WaveCaseTest, BandLimited) {
  const Space space = Open("g_band_limited");
  ExpectStack(space, Padding());
}

}  // namespace
}  // namespace phasor::test
