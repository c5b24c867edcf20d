#include "conformance/call_text.h"
#include "conformance/harness.h"

namespace phasor::test {
namespace {

using PairLayout = std::pair<Shape, plan::Axes>;

class RealPairFftTest : public testing::TestWithParam<PairLayout> {
 protected:
  static std::string Call(const std::string& more = "") {
    return absl::StrCat("real_pair_fft { axes: ", ListText(GetParam().second), more, " }");
  }

  static WideVector Spectrum(const WideVector& values) {
    return DirectDft(values, GetParam().first, GetParam().second);
  }

  const Shape shape_ = GetParam().first;
};

TEST_P(RealPairFftTest, GivesBothFullSpectra) {
  for (const DType dtype : {DType::kFloat32, DType::kFloat64}) {
    const HostArray a = RandomArray(dtype, shape_, 1);
    const HostArray b = RandomArray(dtype, shape_, 2);
    ASSERT_OK_AND_ASSIGN(const NamedArrays out, RunCall(Call(), {a, b}));
    EXPECT_TRUE(IsClose(out.at(0).array, {plan::ComplexOf(dtype), shape_}, Spectrum(a.values())));
    EXPECT_TRUE(IsClose(out.at(1).array, {plan::ComplexOf(dtype), shape_}, Spectrum(b.values())));
  }
}

TEST_P(RealPairFftTest, NeitherArraySpoilsTheOther) {
  HostArray a = RandomArray(DType::kFloat32, shape_);
  for (const long double scale : {1e-6L, 0.0L}) {
    const HostArray b = MakeArray(DType::kFloat32, shape_, Scaled(a.values(), scale));
    HostArray with_nan = a;
    with_nan.Set(0, kWideNan);
    for (const HostArray& first : {a, with_nan}) {
      ASSERT_OK_AND_ASSIGN(const NamedArrays out, RunCall(Call(), {first, b}));
      EXPECT_TRUE(IsClose(out.at(1).array, {DType::kComplex64, shape_}, Spectrum(b.values()),
                          scale == 0 ? 0 : 1e-6));
    }
  }
}

TEST_P(RealPairFftTest, SplitSeparatesAPackedSpectrum) {
  const WideVector a = RandomArray(DType::kFloat64, shape_, 1).values();
  const WideVector b = RandomArray(DType::kFloat64, shape_, 2).values();
  WideVector packed = a;
  for (size_t i = 0; i < a.size(); ++i) packed[i].imag(b[i].real());
  const HostArray z = MakeArray(DType::kComplex128, shape_, Spectrum(packed));
  ASSERT_OK_AND_ASSIGN(const NamedArrays out, RunCall(Call(" split: true"), {z}));
  EXPECT_TRUE(IsClose(out.at(0).array, z.spec, Spectrum(a)));
  EXPECT_TRUE(IsClose(out.at(1).array, z.spec, Spectrum(b)));
}

INSTANTIATE_TEST_SUITE_P(Layouts, RealPairFftTest,
                         testing::ValuesIn(std::vector<PairLayout>{{{1}, {0}},
                                                                   {{16}, {0}},
                                                                   {{3, 101}, {1}},
                                                                   {{6, 5}, {0}},
                                                                   {{4, 6}, {0, 1}},
                                                                   {{5, 7}, {1, 0}},
                                                                   {{3, 4, 5}, {0, 2}},
                                                                   {{4, 3, 6}, {0, 1, 2}},
                                                                   {{2, 64, 90}, {1, 2}}}));

TEST(RealPairTest, TakesInputsByNameAndScalesByTheNorm) {
  const HostArray a = Vector(DType::kFloat32, {1, 1, 1, 1});
  const HostArray b = Vector(DType::kInt32, {0, 4, 0, 0});
  ASSERT_OK_AND_ASSIGN(const NamedArrays out,
                       RunCall("real_pair_fft { norm: FORWARD }", {{"b", b}, {"a", a}}));
  EXPECT_EQ(out.at(0).name, "a");
  EXPECT_TRUE(IsClose(out.at(0).array, {DType::kComplex128, {4}}, {1, 0, 0, 0}));
  EXPECT_TRUE(IsClose(out.at(1).array, {DType::kComplex128, {4}}, {1, {0, -1}, -1, {0, 1}}));
}

}  // namespace
}  // namespace phasor::test
