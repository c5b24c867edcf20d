#include <cmath>

#include "conformance/call_text.h"
#include "conformance/harness.h"

namespace phasor::test {
namespace {

// The array of `shape` whose element at k along `axis` is that of `values` at source(k), or 0 if
// that is out of range.
template <typename Source>
WideVector Remap(const WideVector& values, Shape& shape, int axis, int64_t extent, Source source) {
  const int64_t old_extent = std::exchange(shape[axis], extent);
  const int64_t stride = plan::ElementCount(Shape(shape.begin() + axis + 1, shape.end()));
  WideVector result(plan::ElementCount(shape));
  for (int64_t i = 0; i < std::ssize(result); ++i) {
    const int64_t k = source(i / stride % extent);
    if (k < old_extent)
      result[i] = values[(i / stride / extent * old_extent + k) * stride + i % stride];
  }
  return result;
}

WideVector Resized(const WideVector& values, Shape& shape, int axis, int64_t extent) {
  return Remap(values, shape, axis, extent, [](int64_t k) { return k; });
}

WideVector Rolled(const WideVector& values, Shape shape, int axis, int64_t by) {
  const int64_t n = shape[axis];
  return Remap(values, shape, axis, n, [&](int64_t k) { return (k - by + n) % n; });
}

// One request, with NumPy's answer worked out from direct sums.
struct FftCase {
  Shape shape;
  plan::Axes axes;
  Shape lengths;
  bool inverse = false;
  bool real = false;
  bool shift = false;
  std::string norm = "BACKWARD";

  std::string Text() const {
    return absl::StrCat("fft { axes: ", ListText(axes), " lengths: ", ListText(lengths),
                        inverse ? " inverse: true" : "", real ? " real: true" : "",
                        shift ? " shift: true" : "", " norm: ", norm, " }");
  }

  WideVector Centred(WideVector values, const Shape& now) const {
    for (size_t i = 0; shift && i < axes.size() - (real ? 1 : 0); ++i) {
      values = Rolled(values, now, axes[i], (inverse ? -1 : 1) * (now[axes[i]] / 2));
    }
    return values;
  }

  // Of a half spectrum, each term but the first and the Nyquist one also stands for its conjugate.
  WideVector RealInverse(WideVector values, Shape& now) const {
    const int axis = axes.back();
    const int64_t n = lengths.empty() ? 2 * (now[axis] - 1) : lengths.back();
    values = Resized(values, now, axis, n / 2 + 1);
    Shape twin_shape = now;
    const WideVector twins =
        Remap(values, twin_shape, axis, n, [&](int64_t k) { return k == 0 || 2 * k >= n ? n : k; });
    values = Resized(values, now, axis, n);
    for (size_t i = 0; i < values.size(); ++i) values[i] += twins[i];
    values = DirectDft(values, now, axes, +1);
    for (Wide& value : values) value = value.real();
    return values;
  }

  WideVector Expected(WideVector values, Shape& now) const {
    const bool from_half = real && inverse;
    if (inverse) values = Centred(values, now);
    for (int i = 0; i < std::ssize(lengths) - (from_half ? 1 : 0); ++i) {
      values = Resized(values, now, axes[i], lengths[i]);
    }
    values = from_half ? RealInverse(values, now) : DirectDft(values, now, axes, inverse ? 1 : -1);
    long double points = 1;
    for (const int axis : axes) points *= now[axis];
    if (norm == "ORTHO") values = Scaled(values, 1 / std::sqrt(points));
    if (norm == (inverse ? "BACKWARD" : "FORWARD")) values = Scaled(values, 1 / points);
    if (inverse) return values;
    if (real) values = Resized(values, now, axes.back(), now[axes.back()] / 2 + 1);
    return Centred(values, now);
  }

  void Check(DType input_dtype) const {
    const HostArray input = RandomArray(input_dtype, shape);
    Shape now = shape;
    const WideVector expected = Expected(input.values(), now);
    const DType complex = plan::ComplexOf(input_dtype);
    EXPECT_TRUE(IsClose(Compute(Text(), {input}),
                        {real && inverse ? plan::RealOf(complex) : complex, now}, expected))
        << Text() << " of " << plan::NameOf(input_dtype) << plan::ToString(shape);
  }
};

void PrintTo(const FftCase& c, std::ostream* out) { *out << plan::ToString(c.shape) << c.Text(); }

class FftLengthTest : public testing::TestWithParam<int64_t> {};

TEST_P(FftLengthTest, ComplexMatchesTheDirectSum) {
  FftCase{{3, GetParam()}, {1}}.Check(DType::kComplex64);
  FftCase{.shape = {2, GetParam()}, .axes = {1}, .inverse = true}.Check(DType::kComplex128);
}

TEST_P(FftLengthTest, RealMatchesTheDirectSum) {
  const int64_t n = GetParam();
  const bool single = n % 3 != 0;
  FftCase{.shape = {3, n}, .axes = {1}, .real = true}.Check(single ? DType::kFloat32
                                                                   : DType::kFloat64);
  FftCase{.shape = {3, n / 2 + 1}, .axes = {1}, .lengths = {n}, .inverse = true, .real = true}
      .Check(single ? DType::kComplex128 : DType::kComplex64);
}

INSTANTIATE_TEST_SUITE_P(Sweep, FftLengthTest,
                         testing::Values(1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 16, 17, 30, 31, 49,
                                         64, 97, 125, 234, 241, 256, 432, 1000, 1009, 1024),
                         testing::PrintToStringParamName());

class FftOptionsTest : public testing::TestWithParam<FftCase> {};

TEST_P(FftOptionsTest, MatchesNumPysDefinition) {
  const FftCase& c = GetParam();
  const bool real_input = c.real && !c.inverse;
  c.Check(real_input ? DType::kFloat32 : DType::kComplex64);
  c.Check(real_input || !c.inverse ? DType::kFloat64 : DType::kComplex128);
}

INSTANTIATE_TEST_SUITE_P(
    Cases, FftOptionsTest,
    testing::ValuesIn(std::vector<FftCase>{
        {{6, 5}, {0}},
        {{4, 6}, {0, 1}},
        {{3, 7, 4}, {1}},
        {{3, 4, 5}, {2, 0}},
        {{2, 3, 4, 5, 2}, {0, 1, 2, 3, 4}},
        {{3, 17, 19}, {1, 2}},
        {{5, 1}, {0, 1}},
        {{2, 10}, {1}, {16}},
        {{9, 10}, {0, 1}, {4, 13}},
        {{2, 0}, {1}, {4}},
        {{0, 8}, {1}},
        {.shape = {2, 12}, .axes = {1}, .norm = "ORTHO"},
        {.shape = {5, 6}, .axes = {0, 1}, .norm = "FORWARD"},
        {.shape = {5, 6}, .axes = {0, 1}, .inverse = true, .norm = "FORWARD"},
        {.shape = {5, 6}, .axes = {0, 1}, .shift = true},
        {.shape = {5, 6}, .axes = {0, 1}, .inverse = true, .shift = true, .norm = "ORTHO"},
        {.shape = {7}, .axes = {0}, .lengths = {10}, .inverse = true, .shift = true},
        {.shape = {5, 7}, .axes = {0, 1}, .real = true, .shift = true},
        {.shape = {6, 3, 5}, .axes = {2, 0}, .real = true},
        {.shape = {7, 4}, .axes = {0}, .lengths = {10}, .real = true},
        {.shape = {3, 4, 5, 6}, .axes = {1, 2, 3}, .real = true},
        {.shape = {5, 4}, .axes = {0, 1}, .inverse = true, .real = true, .shift = true},
        {.shape = {4, 3, 5}, .axes = {2, 0}, .inverse = true, .real = true},
        {.shape = {4, 9}, .axes = {0, 1}, .lengths = {6, 7}, .inverse = true, .real = true},
        {.shape = {3, 3}, .axes = {1}, .lengths = {12}, .inverse = true, .real = true},
        {.shape = {2, 128, 96}, .axes = {1, 2}, .shift = true, .norm = "ORTHO"},
        {.shape = {100, 70}, .axes = {0, 1}, .lengths = {128, 135}, .inverse = true},
        {.shape = {2, 60, 250}, .axes = {1, 2}, .real = true, .shift = true},
        {.shape = {2, 64, 65}, .axes = {1, 2}, .inverse = true, .real = true},
    }));

class LongFftTest : public testing::TestWithParam<int64_t> {};

// A geometric sequence has a closed form, and fills every bin.
TEST_P(LongFftTest, MatchesTheSumOfAGeometricSeries) {
  const int64_t n = GetParam();
  const Wide exponent(-2.0L / n, 0.7L);
  WideVector expected(n);
  for (int64_t k = 0; k < n; ++k) {
    expected[k] = (1.0L - std::exp(exponent * Wide(n))) /
                  (1.0L - std::exp(exponent) * RootOfUnity(-k, n)) / std::sqrt(Wide(n));
  }
  for (const DType dtype : {DType::kComplex64, DType::kComplex128}) {
    const HostArray input =
        GenerateArray(dtype, {n}, [&](int64_t x) { return std::exp(exponent * Wide(x)); });
    EXPECT_TRUE(IsClose(Compute("fft { norm: ORTHO }", {input}), input.spec, expected));
  }
}

INSTANTIATE_TEST_SUITE_P(Sweep, LongFftTest, testing::Values(2048, 4096, 4099, 8192, 10000, 59049),
                         testing::PrintToStringParamName());

TEST(FftTest, IntegersAndBoolsGiveDoublePrecision) {
  for (const DType dtype : {DType::kBool, DType::kUint8, DType::kInt32, DType::kInt64}) {
    FftCase{{2, 6}, {1}}.Check(dtype);
  }
}

TEST(FftTest, ASliceOfATransformIsThatPartOfItsWhole) {
  const std::string fft = "steps { name: 'f' inputs: 'x' fft {} }";
  const std::vector<std::pair<std::string, int64_t>> transforms = {
      {"steps { name: 'y' inputs: 'x' fft { inverse: true } }", 23},
      {"steps { name: 'y' inputs: 'x' chrestenson { radix: 3 } }", 81},
      {fft + "steps { name: 'y' inputs: 'f' fft { inverse: true } }", 20},
      {fft + "steps { name: 'y' evaluate { formula: 'asinh(f + 100)' } }", 360}};
  for (const auto& [steps, length] : transforms) {
    const NamedArrays x = {{"x", RandomArray(DType::kComplex64, {70, length})}};
    ASSERT_OK_AND_ASSIGN(const HostArray whole, Compute("program { " + steps + " }", x));
    for (const int64_t start : {0, 5}) {
      const int64_t stop = length / 3 + start + 1;
      Shape shape = whole.spec.shape;
      const WideVector expected =
          Remap(whole.values(), shape, 1, stop - start, [&](int64_t k) { return start + k; });
      const std::string call = absl::StrCat("program { ", steps, " steps { inputs: 'y' slice { ",
                                            "axis: 1 start: ", start, " stop: ", stop, " } } }");
      EXPECT_TRUE(IsClose(Compute(call, x), {DType::kComplex64, shape}, expected)) << call;
    }
  }
}

TEST(FftTest, WiderDtypeWidensTheComputation) {
  const HostArray input = RandomArray(DType::kComplex64, {30});
  EXPECT_TRUE(IsClose(Compute("fft { dtype: COMPLEX128 }", {input}), {DType::kComplex128, {30}},
                      DirectDft(input.values(), {30}, {0})));
}

TEST(FftTest, LengthsAloneChooseTheLastAxes) {
  const HostArray input = RandomArray(DType::kComplex128, {2, 3, 4});
  EXPECT_TRUE(IsClose(Compute("fft { lengths: [3, -1] }", {input}), input.spec,
                      DirectDft(input.values(), {2, 3, 4}, {1, 2})));
}

TEST(FftTest, RealInverseIgnoresImaginaryZeroAndNyquistTerms) {
  const HostArray half = Vector(DType::kComplex64, {{4, 7}, 0, {4, -9}});
  EXPECT_TRUE(IsClose(Compute("fft { real: true inverse: true }", {half}), {DType::kFloat32, {4}},
                      {2, 0, 2, 0}));
}

}  // namespace
}  // namespace phasor::test
