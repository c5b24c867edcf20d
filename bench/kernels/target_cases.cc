#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "bench/kernels/case.h"

namespace phasor::bench {
namespace {

using absl::StrCat;
using absl::StrFormat;

Case::Input Complex64(std::string name, plan::Shape shape, bool unit = false) {
  return {std::move(name), {plan::DType::kComplex64, std::move(shape)}, unit};
}

void AddFourierCases(std::vector<Case>& cases) {
  const auto add_fft = [&](const plan::Shape& shape, std::optional<double> target) {
    cases.push_back({StrCat("fft c64 ", plan::ToString(shape)),
                     shape.size() == 2 ? "fft {}" : "fft { axes: [1, 2] }",
                     {Complex64("", shape)},
                     target});
  };
  add_fft({65536, 1024}, 0.97);
  add_fft({64, 1024, 1024}, 0.97);
  add_fft({65536, 1009}, std::nullopt);
  add_fft({4, 1 << 24}, std::nullopt);
  add_fft({512, 400, 300}, std::nullopt);
  cases.push_back({"centred power spectrum (64, 1024, 1024)",
                   R"(program { steps { name: "s" inputs: "x" fft { axes: [1, 2] shift: true } }
                                steps { name: "p" evaluate { formula: "abs(s)**2" } } })",
                   {Complex64("x", {64, 1024, 1024})},
                   1.5});
  const Case::Input real = {"", {plan::DType::kFloat32, {16, 2048, 2048}}};
  cases.push_back({"two real 2-D, full spectra (16, 2048, 2048)",
                   "real_pair_fft { axes: [1, 2] }",
                   {real, real},
                   2});
}

void AddChrestensonCases(std::vector<Case>& cases) {
  const auto add = [&](int64_t batch, int radix, int digits, double target) {
    cases.push_back({StrFormat("chrestenson c64 %d x %d^%d", batch, radix, digits),
                     StrFormat("chrestenson { radix: %d }", radix),
                     {Complex64("", {batch, std::llround(std::pow(radix, digits))})},
                     target});
  };
  add(1, 2, 27, 3.3);
  add(1, 3, 17, 3.3);
  add(1, 4, 13, 3.3);
  add(1, 5, 11, 3.3);
  add(1, 7, 9, 3.3);
  add(16384, 3, 8, 5);
}

void AddElementwiseCases(std::vector<Case>& cases) {
  const plan::Shape values = {1 << 26};
  for (const std::string function : {"exp", "log", "sqrt", "tan", "arcsin", "arctanh"}) {
    cases.push_back({StrCat(function, " c64 2^26"),
                     StrFormat("evaluate { formula: '%s(a)' }", function),
                     {Complex64("a", values)},
                     function == "arcsin" ? 1.4 : 0.95});
  }
  const char* formula = "exp(a)*conj(b)/(a*a+2)+sin(b)";
  cases.push_back({StrCat(formula, " c64 2^26"),
                   StrFormat("evaluate { formula: '%s' }", formula),
                   {Complex64("a", values), Complex64("b", values)},
                   1.6});
  const Case::Input matrices = Complex64("", {1 << 22, 2, 2});
  cases.push_back(
      {"2x2 product c64 2^22", "matrix2 { operation: PRODUCT }", {matrices, matrices}, 1});
  cases.push_back({"2x2 inverse c64 2^22", "matrix2 { operation: INVERSE }", {matrices}, 3.5});
}

void AddWaveCases(std::vector<Case>& cases) {
  cases.push_back({"fresnel c64 8192^2 (float32 phase)",
                   R"(generate_propagator { shape: [8192, 8192]
                                            optics { sampling: 0.1 wavelength: 0.025 distance: 2 } })",
                   {},
                   1.7});
  const auto add = [&](int64_t batch, int64_t side, double target,
                       std::optional<double> limited_target) {
    const std::string name = StrFormat("multislice c64 %d x %d^2, 32 slices", batch, side);
    std::vector<Case::Input> inputs = {Complex64("transmission", {32, side, side}, true),
                                       Complex64("wave", {batch, side, side})};
    cases.push_back({name + " [band-limited]",
                     "multislice { sampling: 0.1 wavelength: 0.025 thickness: 2 }", inputs,
                     limited_target});
    inputs.push_back(Complex64("propagator", {side, side}, true));
    cases.push_back({name, "multislice {}", inputs, target});
  };
  add(256, 256, 2.3, 3.5);
  add(128, 512, 2.3, 3.5);
  add(32, 1024, 2.3, 3.5);
  add(32, 1000, 2, std::nullopt);
  add(1, 2048, 2, std::nullopt);
}

}  // namespace

std::vector<Case> GpuTargetCases() {
  std::vector<Case> cases;
  AddFourierCases(cases);
  AddChrestensonCases(cases);
  AddElementwiseCases(cases);
  AddWaveCases(cases);
  return cases;
}

}  // namespace phasor::bench
