// What is fused for a GPU. The conformance suite checks the answers.
#include "plan/fuse.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "unit/ops/lowering.h"

namespace phasor::plan {
namespace {

Plan PlanFor(const std::string& call, const std::vector<ops::InputSpec>& inputs) {
  return Fuse(ops::LowerWith(ops::ParseCall(call), inputs).value(),
              {.simple_transforms_only = true, .tile_bytes = 200'000});
}

// A letter for each step: Map, Reduce, Library transform, or the count of a fused one's links.
std::string Outline(const Plan& plan) {
  std::string outline;
  for (const Step& step : plan.steps) {
    const auto* fused = std::get_if<FusedTransform>(&step.primitive);
    outline += fused != nullptr ? static_cast<char>('0' + fused->links.size())
                                : "MRL"[step.primitive.index()];
  }
  return outline;
}

TEST(FuseTest, APlainFftGoesToTheLibraryWhereThatIsFast) {
  EXPECT_EQ(Outline(PlanFor("fft { axes: [1, 2] }", {{DType::kComplex64, {8, 1024, 1024}}})), "L");
  EXPECT_EQ(Outline(PlanFor("fft { axes: 0 }", {{DType::kComplex64, {1000, 20}}})), "L");
  EXPECT_EQ(Outline(PlanFor("fft {}", {{DType::kComplex64, {2000, 25'000}}})), "L");
  EXPECT_EQ(Outline(PlanFor("fft {}", {{DType::kComplex64, {2000, 50'000}}})), "M11");
  EXPECT_EQ(Outline(PlanFor("fft { axes: 0 }", {{DType::kComplex64, {1000, 20'000}}})), "1");
}

TEST(FuseTest, ManyLinesOfPrimeLengthTakeOnePassAfterTheirTables) {
  EXPECT_EQ(Outline(PlanFor("fft {}", {{DType::kComplex64, {4096, 1009}}})), "MMLM2");
}

TEST(FuseTest, ALongLineTakesAPassForEachDigitAfterItsTwiddles) {
  EXPECT_EQ(Outline(PlanFor("fft { axes: 0 }", {{DType::kComplex64, {10'000, 3355}}})), "M11");
  EXPECT_EQ(Outline(PlanFor("fft { inverse: true }", {{DType::kComplex64, {1 << 25}}})), "MM1M11");
}

TEST(FuseTest, LongLinesOfPrimeLengthTakeThreePasses) {
  EXPECT_THAT(Outline(PlanFor("fft {}", {{DType::kComplex64, {3353, 10'007}}})),
              testing::MatchesRegex("M+LM+1M*2M*1"));
}

TEST(FuseTest, StoresEndWhereASliceAlongTheTransformDoes) {
  const auto end_of_stores = [](const std::string& slice) {
    const Plan plan = PlanFor(
        "program { steps { name: 'y' inputs: 'x' fft { real: true } } steps { inputs: 'y' " +
            slice + " } }",
        {{DType::kFloat32, {99, 23}, "x"}});
    const auto& fused = std::get<FusedTransform>(plan.steps.at(0).primitive);
    return EndOfStores(fused.formula, fused.axis, 23);
  };
  EXPECT_EQ(end_of_stores("slice { axis: 0 stop: 5 }"), 12);
  EXPECT_EQ(end_of_stores("slice { axis: 1 start: 2 stop: 7 }"), 7);
}

TEST(FuseTest, ASliceTakesTwoPassesInPlace) {
  const Plan plan = PlanFor("multislice {}", {{DType::kComplex64, {3, 256, 256}, "transmission"},
                                              {DType::kComplex64, {8, 256, 256}, "wave"},
                                              {DType::kComplex64, {256, 256}, "propagator"}});
  EXPECT_EQ(Outline(plan), "M1222221");
  EXPECT_EQ(plan.workspace_bytes, 256 * 256 * 8);
}

TEST(FuseTest, AScanOfLongLinesNeedsNoMoreWorkspaceForMoreSlices) {
  const auto workspace = [](int64_t slices) {
    return PlanFor("multislice { sampling: 1 energy: 1e5 thickness: 1 }",
                   {{DType::kComplex64, {slices, 2, 5'000'000}, "transmission"},
                    {DType::kComplex64, {2, 5'000'000}, "wave"},
                    {DType::kFloat64, {1000, 2}, "positions"},
                    {DType::kFloat32, {1, 2, 5'000'000}, "detectors"}})
        .workspace_bytes;
  };
  EXPECT_EQ(workspace(30), workspace(3));
}

TEST(FuseTest, TwoLongAxesNeedOneArrayBesideTheOutput) {
  const ops::InputSpec input = {DType::kComplex64, {30'000, 60'000}};
  EXPECT_LT(PlanFor("fft { axes: [0, 1] }", {input}).workspace_bytes, 1.01 * 30'000 * 60'000 * 8);
}

TEST(FuseTest, AnInverseRealTransformStoresOnlyAHalfSpectrum) {
  const Plan plan =
      PlanFor("fft { axes: [0, 1] real: true inverse: true }", {{DType::kComplex64, {512, 257}}});
  EXPECT_EQ(Outline(plan), "11");
  EXPECT_EQ(plan.workspace_bytes, 512 * 257 * 8);
}

TEST(FuseTest, ASpectrumOfThreeToTheSeventeenTakesThreePasses) {
  EXPECT_EQ(Outline(PlanFor("chrestenson { radix: 3 }", {{DType::kComplex64, {129'140'163}}})),
            "111");
}

TEST(FuseTest, FormulasJoinTheReductionAfterThem) {
  const Plan plan = PlanFor(R"(program { steps { name: 'a' evaluate { formula: 'sin(x)' } }
                                         steps { name: 'b' evaluate { formula: 'a * x' } }
                                         steps { inputs: 'b' reduce { kind: SUM } } })",
                            {{DType::kFloat32, {1 << 20}, "x"}});
  EXPECT_EQ(Outline(plan), "R");
  EXPECT_EQ(plan.workspace_bytes, 0);
}

TEST(FuseTest, AHistogramTakesOnePassAndNoTable) {
  const Plan plan = PlanFor("program { steps { inputs: 'x' histogram { bins: 100 high: 2 } } }",
                            {{DType::kFloat32, {1 << 27}, "x"}});
  EXPECT_EQ(Outline(plan), "R");
}

TEST(FuseTest, SquaringAPermutationAgainAndAgainKeepsEachFormulaShort) {
  std::string steps;
  for (int i = 0; i < 14; ++i) {
    absl::StrAppendFormat(&steps, "steps { name: 's%1$d' inputs: ['s%2$d', 's%2$d'] take {} }",
                          i + 1, i);
  }
  for (const Step& step :
       PlanFor(absl::StrCat("program {", steps, "}"), {{DType::kInt64, {8}, "s0"}}).steps) {
    EXPECT_LT(std::get<Map>(step.primitive).formula.terms.size(), 2000);
  }
}

}  // namespace
}  // namespace phasor::plan
