#include <algorithm>
#include <cmath>
#include <complex>
#include <iomanip>
#include <vector>

#include "accuracy/functions.h"
#include "accuracy/trial.h"
#include "gtest/gtest.h"
#include "phasor/complex.h"
#include "support/complex_cases.h"

namespace phasor {
namespace {

template <typename T>
Complex<double> Compute(const test::ComplexCase& c) {
  const Complex<T> z(Complex<double>{c.z});
  const Complex<T> w(Complex<double>{c.w});
  if (c.function == "div") return z / w;
  if (c.function == "rect") return polar(z.real(), z.imag());
  if (c.function == "polar") return {polar(z).magnitude, polar(z).angle};
  const auto* info =
      std::ranges::find(accuracy::kFunctions, c.function, &accuracy::FunctionInfo::name);
  Complex<T> result{};
  EXPECT_NE(info, accuracy::kFunctions.end()) << c.function;
  if (info != accuracy::kFunctions.end()) {
    accuracy::Visit(info->function, [&](auto apply) { result = apply(z, w); });
  }
  return result;
}

TEST(ComplexReferenceTest, PassesThePublishedCases) {
  const std::vector<test::ComplexCase> cases = test::LoadComplexCases();
  if (cases.empty()) GTEST_SKIP() << "no reference cases; set PHASOR_CASES";
  EXPECT_GT(cases.size(), 2097);
  for (const test::ComplexCase& c : cases) {
    const std::complex<double> actual = c.single ? Compute<float>(c) : Compute<double>(c);
    EXPECT_TRUE(c.Accepts(actual))
        << std::setprecision(17) << c.id << c.z << " gave " << actual << ", not " << c.expected;
  }
}

template <typename T>
void ExpectWithinBounds() {
  for (const accuracy::FunctionInfo& info : accuracy::kFunctions) {
    const accuracy::Trial<T> trial(info.function, 20'000);
    const accuracy::WorstCase worst = trial.Judge(trial.RunOnCpu());
    EXPECT_LE(worst.ulps, info.bound) << info.name << std::hexfloat << worst.z << worst.w;
  }
}

TEST(ComplexReferenceTest, FloatIsWithinItsBounds) { ExpectWithinBounds<float>(); }
TEST(ComplexReferenceTest, DoubleIsWithinItsBounds) { ExpectWithinBounds<double>(); }

TEST(ComplexReferenceTest, TheJudgeNoticesAWrongResult) {
  const accuracy::Trial<float> trial(accuracy::Function::kAtan, 100);
  std::vector<Complex<float>> results = trial.RunOnCpu();
  for (Complex<float>& result : results) result *= 1 + 0x1p-20F;
  EXPECT_GT(trial.Judge(results).ulps, 8);
  results[50] = NAN;
  EXPECT_EQ(trial.Judge(results).ulps, INFINITY);
}

}  // namespace
}  // namespace phasor
