// That every field of every operation reaches the worker. The conformance suite judges the numbers.
#include <numbers>

#include "end_to_end/fixture.h"

namespace phasor::test {
namespace {

using namespace std::complex_literals;
using OperationsTest = WithWorker;
using Reals = std::vector<double>;

TEST_F(OperationsTest, InfoDescribesTheWorker) {
  ASSERT_OK_AND_ASSIGN(const Info info, client_.GetInfo());
  EXPECT_THAT(info.backend, testing::AnyOf("cpu", "cuda"));
  EXPECT_FALSE(info.worker_id.empty());
  EXPECT_GT(info.memory_budget_bytes, 0);
  EXPECT_GT(info.lease, absl::ZeroDuration());
}

TEST_F(OperationsTest, ResultKnowsItsTypeAndItsTiming) {
  const Tone tone(1000, 7);
  ASSERT_OK_AND_ASSIGN(const Result spectrum, client_.Run(Fft{}, tone.samples()));
  EXPECT_TRUE(tone.IsSpectrum(spectrum));
  EXPECT_THAT(spectrum.ToVector<std::complex<float>>().value(), testing::SizeIs(1000));
  EXPECT_THAT(spectrum.ToVector<float>(), FailsWith(Code::kInvalidArgument, "is complex64"));
  EXPECT_EQ(spectrum.timing().batch_size, 1);
  EXPECT_GT(spectrum.timing().compute, absl::ZeroDuration());
}

TEST_F(OperationsTest, Fft) {
  const Reals x = {1, 2, 3, 4};
  EXPECT_TRUE(Holds(client_.Run(Fft{.axes = {0}}, x, {2, 2}), {2, 2}, {4, 6, -2, -2}));
  EXPECT_TRUE(Holds(client_.Run(Fft{.real = true}, x), {3}, {10, -2. + 2i, -2}));
  EXPECT_TRUE(Holds(client_.Run(Fft{.inverse = true, .norm = Norm::kOrtho}, x), {4},
                    {5, -1. - 1i, -1, -1. + 1i}));
  const auto cropped = client_.Run(Fft{.lengths = {2}, .shift = true, .dtype = DType::kFloat32}, x);
  ASSERT_TRUE(Holds(cropped, {2}, {-1, 3}));
  EXPECT_EQ(cropped->dtype(), DType::kComplex64);
}

TEST_F(OperationsTest, RealPairFftHasTwoNamedOutputs) {
  ASSERT_OK_AND_ASSIGN(const Result pair,
                       client_.Run(RealPairFft{}, {{"b", Reals{0, 1}}, {"a", Reals{3, 1}}}));
  EXPECT_TRUE(Holds(pair.output(0), {2}, {4, 2}));
  EXPECT_TRUE(Holds(pair.Find("b"), {2}, {1, -1}));
  EXPECT_THAT(pair.Find("c"), FailsWith(Code::kNotFound, "a, b"));
  EXPECT_TRUE(
      Holds(client_.Run(RealPairFft{.split = true}, Samples{{4, 1}, {2, -1}}), {2}, {4, 2}));
}

TEST_F(OperationsTest, Chrestenson) {
  const std::complex<double> root = std::polar(1.0, -2 * std::numbers::pi / 3);
  EXPECT_TRUE(
      Holds(client_.Run(Chrestenson{.radix = 3}, Reals{0, 1, 0}), {3}, {1, root, root * root}));
  const std::vector<uint8_t> high_bit = {0, 0, 1, 1};
  EXPECT_TRUE(
      Holds(client_.Run(Chrestenson{.radices = {2, 2}, .phase = true, .modulus = 2}, high_bit), {4},
            {0, 0, 4, 0}));
  const auto exact = client_.Run(
      Chrestenson{.radix = 2, .phase = true, .order = Chrestenson::Order::kPaley, .exact = true},
      high_bit);
  ASSERT_TRUE(Holds(exact, {4}, {0, 4, 0, 0}));
  EXPECT_THAT(exact->dtype(), testing::AnyOf(DType::kInt32, DType::kInt64));
}

TEST_F(OperationsTest, Propagators) {
  const std::complex<double> turned = std::polar(1.0, -std::numbers::pi / 4);
  EXPECT_TRUE(Holds(client_.Run(GeneratePropagator{
                        .shape = {1, 2}, .sampling = {1}, .wavelength = 0.5, .distances = {0, 2}}),
                    {2, 1, 2}, {1, 1, 1, turned}));
  const Propagate step = {.sampling = {1}, .wavelength = 0.5, .distance = 2, .periodic = true};
  EXPECT_TRUE(Holds(client_.Run(step, Samples{1, -1}, {1, 2}), {1, 2}, {turned, -turned}));
}

TEST_F(OperationsTest, MultisliceStreamsItsResultAndRisingProgress) {
  const Scan scan(300, 2, 32);
  std::vector<double> progress;
  ASSERT_OK_AND_ASSIGN(const Result image,
                       client_.Run(scan.operation, scan.inputs, {.on_progress = [&](double done) {
                                     progress.push_back(done);
                                   }}));
  EXPECT_EQ(image.outputs()[0].name, "intensities");
  ASSERT_OK_AND_ASSIGN(const auto sums, image.ToVector<float>());
  EXPECT_GT(sums.at(0), 0);
  EXPECT_TRUE(Holds(image, {300, 1}, std::vector<std::complex<double>>(300, sums[0])));
  ASSERT_FALSE(progress.empty());
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_EQ(progress.back(), 1);
}

TEST_F(OperationsTest, MultisliceOutputMayStayOnTheWorker) {
  const Multislice slab = {
      .sampling = {1}, .wavelength = 1, .sigma = 2, .thickness = {1}, .no_antialias = true};
  const Input potential("potential", Array(std::vector<float>(4, 0.25), {1, 2, 2}));
  ASSERT_OK_AND_ASSIGN(const Result wave, client_.Start(slab, potential, {.keep = true}).Wait());
  EXPECT_TRUE(Holds(client_.Download(wave), {2, 2}, std::vector(4, std::polar(1.0, 0.5))));
}

TEST_F(OperationsTest, EvaluateTakesArraysAndScalarsByName) {
  const Evaluate formula = {"n * a + r + c", {{"n", 2}, {"r", 0.5}, {"c", 1i}}};
  EXPECT_TRUE(Holds(client_.Run(formula, {{"a", Reals{1, 2}}}), {2}, {2.5 + 1i, 4.5 + 1i}));
}

TEST_F(OperationsTest, Matrix2) {
  const Array m(Reals{1, 2, 3, 4}, {2, 2});
  EXPECT_TRUE(Holds(client_.Run(Matrix2Op{.adjoint_b = true}, {m, m}), {2, 2}, {5, 11, 11, 25}));
  EXPECT_TRUE(Holds(client_.Run(Matrix2Op{Matrix2Op::Operation::kDeterminant}, m), {}, {-2}));
}

TEST_F(OperationsTest, EveryProgramStepIsAlsoACall) {
  const Array x(Reals{3, 1, 4, 1, 5, 9}, {2, 3});
  EXPECT_TRUE(Holds(client_.Run(Reshape{{-1}}, x), {6}, {3, 1, 4, 1, 5, 9}));
  EXPECT_TRUE(Holds(client_.Run(Transpose{}, x), {3, 2}, {3, 1, 1, 5, 4, 9}));
  EXPECT_TRUE(Holds(client_.Run(Slice{1, 2, 0, -1}, x), {2, 2}, {4, 1, 9, 5}));
  EXPECT_TRUE(Holds(client_.Run(Take{1}, {x, {"indices", std::vector{2}}}), {2, 1}, {4, 9}));
  EXPECT_TRUE(Holds(client_.Run(Pad{{1}, {0}}, x), {2, 4}, {0, 3, 1, 4, 0, 1, 5, 9}));
  EXPECT_TRUE(Holds(client_.Run(Shift{{1}, true}, x), {2, 3}, {1, 4, 3, 5, 9, 1}));
  EXPECT_EQ(client_.Run(Cast{DType::kInt32}, x).value().dtype(), DType::kInt32);
  EXPECT_TRUE(Holds(client_.Run(Grid{Grid::Kind::kFrequencies, {2}, 0, 0.5}), {2}, {0, -1}));
  EXPECT_TRUE(Holds(client_.Run(Reduce{Reduce::Kind::kMax, {1}, true}, x), {2, 1}, {4, 9}));
  EXPECT_TRUE(Holds(client_.Run(TopK{1, 0}, x), {1, 3}, {3, 5, 9}));
  EXPECT_TRUE(Holds(client_.Run(Histogram{2, 0, 10}, x), {2}, {4, 2}));
}

TEST_F(OperationsTest, BadInputGetsAClearErrorAndTheWorkerCarriesOn) {
  const auto refused = [](const char* text) { return FailsWith(Code::kInvalidArgument, text); };
  const Reals x(10);
  EXPECT_THAT(client_.Run(Fft{}, x, {3, 3}), refused("has 80 bytes"));
  EXPECT_THAT(client_.Run(Fft{}, x, {1L << 40, 1L << 40}), refused("too large"));
  EXPECT_THAT(client_.Run(Fft{}, x, {-10}), refused("negative"));
  EXPECT_THAT(client_.Run(Fft{.axes = {0, 0}}, x), refused("axes"));
  EXPECT_THAT(client_.Run(Fft{}), refused("input"));
  EXPECT_THAT(client_.Start(Chrestenson{.radix = 3}, x).Wait(), refused("radix 3"));
  EXPECT_THAT(client_.Run(Chrestenson{.radix = 2, .phase = true}, std::vector{0, 2}), refused(""));
  EXPECT_THAT(client_.Run(GeneratePropagator{
                  .shape = {2, 2}, .sampling = {NAN}, .wavelength = 1, .distance = 1}),
              refused("sampling"));
  EXPECT_THAT(client_.Run(Multislice{}), refused(""));
  EXPECT_THAT(client_.Run(GeneratePropagator{
                  .shape = {1 << 20, 1 << 20}, .sampling = {1}, .wavelength = 1, .distance = 1}),
              FailsWith(Code::kResourceExhausted, ""));
  EXPECT_TRUE(Holds(client_.Run(Fft{}, Reals{1, 1}), {2}, {2, 0}));
}

}  // namespace
}  // namespace phasor::test
