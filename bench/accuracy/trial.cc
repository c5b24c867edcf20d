#include "accuracy/trial.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <vector>

namespace phasor::accuracy {
namespace {

template <typename W>
std::complex<W> ReferenceExpm1(std::complex<W> z) {
  if (std::abs(z.real()) > 1) return std::exp(z) - W{1};
  return W{2} * std::exp(z / W{2}) * std::sinh(z / W{2});
}

template <typename W>
std::complex<W> ReferenceLog1p(std::complex<W> z) {
  if (std::norm(z) > 0.25) return std::log(W{1} + z);
  return W{2} * std::atanh(z / (W{2} + z));
}

template <typename W>
std::complex<W> Reference(Function function, std::complex<W> z, std::complex<W> w) {
  std::complex<W> exact;
  Visit(function, [&](auto apply) {
    if constexpr (requires { apply(z, w); }) {
      exact = apply(z, w);
    } else {
      exact = function == Function::kExpm1 ? ReferenceExpm1(z) : ReferenceLog1p(z);
    }
  });
  return exact;
}

template <typename T, typename W>
W Ulp(W size) {
  if (!std::isfinite(size)) return std::isnan(size) ? size : std::numeric_limits<W>::max();
  const W normal = std::max<W>(size, std::numeric_limits<T>::min());
  return std::ldexp(W{std::numeric_limits<T>::epsilon()}, std::ilogb(normal));
}

template <typename T, typename W>
W Distance(T result, W exact) {
  constexpr W kMax = std::numeric_limits<T>::max();
  return std::clamp<W>(result, -kMax, kMax) - std::clamp(exact, -kMax, kMax);
}

}  // namespace

template <typename T>
Trial<T>::Trial(Function function, int count)
    : function_(function), samples_(MakeSamples<T>(function, count)) {
  for (const Operands<T>& sample : samples_) {
    const std::complex<Wide> z(sample.z.real(), sample.z.imag());
    const std::complex<Wide> w(sample.w.real(), sample.w.imag());
    const std::complex<Wide> exact = Reference(function, z, w);
    const Wide condition = function == Function::kPow ? 1 + std::abs(w * std::log(z)) : 1;
    exact_.push_back(exact);
    units_.push_back(condition * Ulp<T>(std::isnan(exact.imag()) ? exact.imag() : std::abs(exact)));
  }
}

template <typename T>
std::vector<Complex<T>> Trial<T>::RunOnCpu() const {
  std::vector<Complex<T>> results;
  Visit(function_, [&](auto apply) {
    for (const auto& [z, w] : samples_) results.push_back(apply(z, w));
  });
  return results;
}

template <typename T>
WorstCase Trial<T>::Judge(std::span<const Complex<T>> results) const {
  WorstCase worst;
  for (size_t i = 0; i < samples_.size(); ++i) {
    if (std::isnan(units_[i]) || std::isnan(exact_[i].real())) continue;
    const Wide error = std::hypot(Distance(results[i].real(), exact_[i].real()),
                                  Distance(results[i].imag(), exact_[i].imag()));
    const double ulps = std::isnan(error) ? HUGE_VAL : static_cast<double>(error / units_[i]);
    if (ulps > worst.ulps) {
      worst = {ulps, Complex<double>(samples_[i].z), Complex<double>(samples_[i].w)};
    }
  }
  return worst;
}

template class Trial<float>;
template class Trial<double>;

}  // namespace phasor::accuracy
