// Published spectra, and programs that reproduce the figures published with them.

#include <fstream>
#include <nlohmann/json.hpp>

#include "conformance/call_text.h"
#include "conformance/harness.h"

namespace phasor::test {
namespace {

class ChrestensonCaseTest : public testing::Test {
 protected:
  void SetUp() override {
    const std::optional<std::filesystem::path> root = FindCases("chrestenson");
    if (!root) GTEST_SKIP() << "the reference cases are absent; set PHASOR_CASES";
    root_ = *root;
  }

  HostArray Load(const std::string& name, const std::string& file = "input") const {
    return LoadNpy(root_ / name / (file + ".npy"));
  }

  std::filesystem::path root_;
};

class PublishedSpectrumTest : public ChrestensonCaseTest,
                              public testing::WithParamInterface<std::string> {
 protected:
  nlohmann::json Description() const {
    return nlohmann::json::parse(std::ifstream(root_ / GetParam() / "case.json"));
  }

  absl::StatusOr<HostArray> Spectrum(const std::string& more) const {
    const nlohmann::json c = Description();
    return Compute(
        absl::StrCat("chrestenson { radices: ", c["radices"].dump(),
                     c["input_kind"] == "phase" ? " phase: true" : "",
                     c["normalisation"] == "1/N" ? " norm: FORWARD" : "",
                     c["ordering"] == "sequency" ? " order: SEQUENCY " : " ", more, " }"),
        {Load(GetParam())});
  }
};

TEST_P(PublishedSpectrumTest, AgreesInEachPrecisionAndExactly) {
  const HostArray expected = Load(GetParam(), "expected");
  const Shape& shape = expected.spec.shape;
  EXPECT_TRUE(IsClose(Spectrum(""), {DType::kComplex128, shape}, expected.values()));
  EXPECT_TRUE(IsClose(Spectrum("dtype: COMPLEX64"), {DType::kComplex64, shape}, expected.values()));

  const nlohmann::json c = Description();
  const bool has_counts = c["files"].contains("expected_counts.npy");
  const bool has_integers =
      c["radices"][0] == 2 && c["normalisation"] == "none" && !plan::IsInexact(expected.spec.dtype);
  if (!has_counts && !has_integers) return;
  const HostArray exact = has_counts ? Load(GetParam(), "expected_counts") : expected;
  EXPECT_TRUE(IsExactly(Spectrum("exact: true dtype: INT64"), {DType::kInt64, exact.spec.shape},
                        exact.values()));
}

INSTANTIATE_TEST_SUITE_P(Cases, PublishedSpectrumTest,
                         testing::Values("aes_sbox", "coulter_matthews_3_5", "gauss_mixed_3_5_7",
                                         "matlab_fwht_sequency", "numpy_fft2_p5",
                                         "sage_autocorrelation_4", "sage_bent_6",
                                         "sage_plateaued_4", "sympy_fwht", "sympy_xor_convolution",
                                         "ternary_affine_peak", "ternary_golay_11"),
                         [](const auto& info) { return info.param; });

TEST_F(ChrestensonCaseTest, TheAesSboxHasNonlinearity112) {
  const std::string program = ProgramText({
      StepText("b", "grid { shape: [255, 1] }"),
      StepText("mask", "cast { dtype: INT64 }", {"b"}),
      StepText("f", FormulaText("bitwise_count((mask + 1) & sbox) & 1")),
      StepText("w", "chrestenson { radix: 2 phase: true exact: true }", {"f"}),
      StepText("size", FormulaText("abs(w)")),
      StepText("peak", "reduce { kind: MAX }", {"size"}),
      StepText("nonlinearity", FormulaText("128 - peak // 2")),
  });
  EXPECT_TRUE(
      IsExactly(Compute(program, {{"sbox", Load("aes_sbox", "sbox")}}), {DType::kInt64}, {112}));
}

TEST_F(ChrestensonCaseTest, TernaryBentFunctionsOfTwoVariablesNumber486) {
  const std::string program = ProgramText({
      StepText("w", "chrestenson { radix: 3 phase: true }", {"f"}),
      StepText("flat", FormulaText("abs(abs(w)**2 - 9) < 1e-6")),
      StepText("bent", "reduce { kind: MIN axes: 1 }", {"flat"}),
      StepText("count", "reduce { kind: SUM }", {"bent"}),
      "outputs: ['bent', 'count']",
  });
  ASSERT_OK_AND_ASSIGN(const NamedArrays out,
                       RunCall(program, {{"f", Load("ternary_bent_census_2")}}));
  EXPECT_TRUE(out.at(0).array == Load("ternary_bent_census_2", "expected_is_bent"));
  EXPECT_TRUE(IsExactly(out.at(1).array, {DType::kInt64}, {486}));
}

TEST_F(ChrestensonCaseTest, TheTernaryGolayCodeHasItsWeightDistribution) {
  const std::string program = ProgramText({
      StepText("w", "chrestenson { radix: 3 }", {"columns"}),
      StepText("weight", FormulaText("(22 - w.real) / 3")),
      StepText("words", "histogram { bins: 12 low: -0.5 high: 11.5 }", {"weight"}),
  });
  EXPECT_TRUE(IsExactly(Compute(program, {{"columns", Load("ternary_golay_11")}}),
                        {DType::kInt64, {12}}, {1, 0, 0, 0, 0, 132, 132, 0, 330, 110, 0, 24}));
}

TEST_F(ChrestensonCaseTest, TheSquaredSpectrumGivesTheAutocorrelation) {
  const std::string program = ProgramText({
      StepText("w", "chrestenson { radix: 2 phase: true exact: true }", {"f"}),
      StepText("power", FormulaText("w**2")),
      StepText("sums", "chrestenson { radix: 2 exact: true }", {"power"}),
      StepText("autocorrelation", FormulaText("sums // 16")),
  });
  EXPECT_TRUE(IsExactly(Compute(program, {{"f", Load("sage_autocorrelation_4")}}),
                        {DType::kInt64, {16}},
                        {16, 4, 4, 4, 4, -4, -4, -4, -4, 4, -4, -4, -4, 4, -4, -4}));
}

TEST_F(ChrestensonCaseTest, AProductOfSpectraGivesTheXorConvolution) {
  const std::string program = ProgramText({
      StepText("w", "chrestenson { radix: 2 }", {"rows"}),
      StepText("a", "slice { stop: 1 }", {"w"}),
      StepText("b", "slice { start: 1 }", {"w"}),
      StepText("product", FormulaText("a * b")),
      StepText("convolution", "chrestenson { radix: 2 inverse: true }", {"product"}),
  });
  EXPECT_TRUE(IsClose(Compute(program, {{"rows", Load("sympy_xor_convolution")}}),
                      {DType::kComplex128, {1, 4}},
                      Load("sympy_xor_convolution", "expected_convolution").values()));
}

}  // namespace
}  // namespace phasor::test
