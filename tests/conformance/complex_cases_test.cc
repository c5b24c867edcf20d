// CPython's cases and the values that GPU libraries have got wrong, through formulas.

#include "support/complex_cases.h"

#include <map>

#include "conformance/call_text.h"
#include "conformance/harness.h"

namespace phasor::test {
namespace {

std::string FormulaOfCase(const std::string& function) {
  if (function == "div") return "z / w";
  if (function == "pow") return "z ** w";
  if (function == "polar") return "complex(abs(z), angle(z))";
  if (function == "rect") return "rect(z.real, z.imag)";
  return function + "(z)";
}

void ExpectCases(const std::vector<ComplexCase>& cases) {
  const DType dtype = cases.front().single ? DType::kComplex64 : DType::kComplex128;
  const auto column = [&](std::complex<double> ComplexCase::*member) {
    return GenerateArray(dtype, {std::ssize(cases)},
                         [&](int64_t i) { return Wide(cases[i].*member); });
  };
  ASSERT_OK_AND_ASSIGN(const HostArray results,
                       Compute(FormulaText(FormulaOfCase(cases.front().function)),
                               {{"z", column(&ComplexCase::z)}, {"w", column(&ComplexCase::w)}}));
  for (int64_t i = 0; i < std::ssize(cases); ++i) {
    const std::complex<double> actual(results[i]);
    EXPECT_TRUE(cases[i].Accepts(actual)) << cases[i].id << ": " << cases[i].z << " gives "
                                          << actual << ", not " << cases[i].expected;
  }
}

class ComplexCasesTest : public testing::TestWithParam<int> {
 public:
  static constexpr int kParts = 4;
};

TEST_P(ComplexCasesTest, EachIsWithinItsBound) {
  std::map<std::pair<std::string, bool>, std::vector<ComplexCase>> groups;
  for (const ComplexCase& c : LoadComplexCases()) groups[{c.function, c.single}].push_back(c);
  if (groups.empty()) GTEST_SKIP() << "the reference cases are absent; set PHASOR_CASES";
  int group = 0;
  for (const auto& [key, cases] : groups) {
    if (group++ % kParts == GetParam()) ExpectCases(cases);
  }
}

INSTANTIATE_TEST_SUITE_P(Parts, ComplexCasesTest, testing::Range(0, ComplexCasesTest::kParts));

}  // namespace
}  // namespace phasor::test
