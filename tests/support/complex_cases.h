#ifndef PHASOR_TESTS_SUPPORT_COMPLEX_CASES_H_
#define PHASOR_TESTS_SUPPORT_COMPLEX_CASES_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

// The reference cases in complex/: CPython's, and the values that GPU libraries have got wrong.
namespace phasor::test {

struct ComplexCase {
  std::string id;
  // A function of <complex> on z, such as "asinh", or one of these:
  //   "div": z / w      "polar": abs(z) + i arg(z)
  //   "pow": z ^ w      "rect":  Re z * exp(i Im z)
  std::string function;
  bool single = false;  // Whether to compute in complex64, not complex128.
  std::complex<double> z;
  std::complex<double> w;
  std::complex<double> expected;
  bool ignore_real_sign = false;
  bool ignore_imag_sign = false;

  // Whether each part is within 4 ulp (tan and tanh 6), with the right sign even if it is zero.
  bool Accepts(std::complex<double> actual) const {
    return PartMatches(actual.real(), expected.real(), ignore_real_sign) &&
           PartMatches(actual.imag(), expected.imag(), ignore_imag_sign);
  }

 private:
  bool PartMatches(double actual, double right, bool ignore_sign) const {
    if (std::isnan(right)) return std::isnan(actual);
    if (!ignore_sign && std::signbit(actual) != std::signbit(right)) return false;
    if (std::isinf(right)) return std::isinf(actual);
    const double ulp = single ? Ulp<float>(right) : Ulp<double>(right);
    const int bound = function == "tan" || function == "tanh" ? 6 : 4;
    return std::abs(std::abs(actual) - std::abs(right)) <= bound * ulp;
  }

  template <typename T>
  static double Ulp(double x) {
    const double normal = std::max<double>(std::abs(x), std::numeric_limits<T>::min());
    return std::ldexp(double{std::numeric_limits<T>::epsilon()}, std::ilogb(normal));
  }
};

namespace complex_cases_internal {

// Unlike std::stod and streams, strtod takes subnormals, infinities and NaN alike.
inline std::complex<double> Parse(const std::string& real, const std::string& imag) {
  return {std::strtod(real.c_str(), nullptr), std::strtod(imag.c_str(), nullptr)};
}

// In 14 cases CPython keeps C99's first answer, NaN + i NaN, which the standard has since mended.
inline void Correct(ComplexCase& c) {
  constexpr std::array<std::string_view, 6> kTangents = {"1001", "1003", "1018",
                                                         "1031", "1033", "1044"};
  const std::string number = c.id.substr(c.function.size());
  if (c.id == "acosh1006" || c.id == "acosh1008") {
    c.expected.imag(std::acos(0.0));
    c.ignore_imag_sign = true;
  } else if (std::ranges::count(kTangents, number) != 0) {
    if (c.function == "tanh") c.expected.real(c.z.real());
    if (c.function == "tan") c.expected.imag(c.z.imag());
  }
}

inline void ReadCpython(std::istream& file, std::vector<ComplexCase>& cases) {
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::array<std::string, 7> w;  // id function x y -> u v
    for (std::string& word : w) words >> word;
    if (line.starts_with("--") || !words) continue;
    cases.push_back({.id = w[0],
                     .function = w[1],
                     .z = Parse(w[2], w[3]),
                     .expected = Parse(w[5], w[6]),
                     .ignore_real_sign = line.find("ignore-real-sign") != std::string::npos,
                     .ignore_imag_sign = line.find("ignore-imag-sign") != std::string::npos});
    Correct(cases.back());
  }
}

inline void ReadHardValues(std::istream& file, std::vector<ComplexCase>& cases) {
  const auto number = [](const nlohmann::json& pair) {
    return pair.is_null() ? std::complex<double>() : Parse(pair[0], pair[1]);
  };
  int index = 0;
  for (const nlohmann::json& entry : nlohmann::json::parse(file)) {
    const std::complex<double> expected = number(entry["right"]);
    // These answers are mpmath's, which has no signed zero.
    cases.push_back({.id = "hard" + std::to_string(index++),
                     .function = entry["fn"],
                     .single = entry["dtype"] == "complex64",
                     .z = number(entry["z"]),
                     .w = number(entry["w"]),
                     .expected = expected,
                     .ignore_real_sign = expected.real() == 0,
                     .ignore_imag_sign = expected.imag() == 0});
  }
}

}  // namespace complex_cases_internal

// Every case under $PHASOR_CASES or ../shared/cases; none if that folder is absent.
inline std::vector<ComplexCase> LoadComplexCases() {
  const char* named = std::getenv("PHASOR_CASES");  // NOLINT(concurrency-mt-unsafe)
  const std::filesystem::path root = named != nullptr ? named : "../shared/cases";
  std::vector<ComplexCase> cases;
  if (std::ifstream file(root / "complex/cmath_testcases.txt"); file) {
    complex_cases_internal::ReadCpython(file, cases);
  }
  if (std::ifstream file(root / "complex/hard_values.json"); file) {
    complex_cases_internal::ReadHardValues(file, cases);
  }
  return cases;
}

}  // namespace phasor::test

#endif  // PHASOR_TESTS_SUPPORT_COMPLEX_CASES_H_
