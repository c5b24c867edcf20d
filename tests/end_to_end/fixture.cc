#include "end_to_end/fixture.h"

#include <cmath>
#include <numbers>
#include <utility>

namespace phasor::test {
namespace {

using Exact = std::vector<std::complex<double>>;

template <typename T>
void Widen(const Array& array, Exact& values) {
  if (array.dtype() != kDTypeOf<T>) return;
  const auto* data = static_cast<const T*>(array.data());
  values.assign(data, data + array.size());
}

}  // namespace

absl::StatusOr<Deployment> Deploy(std::vector<std::string> flags, const ClientOptions& options) {
  PHASOR_ASSIGN_OR_RETURN(auto worker, WorkerProcess::Start(std::move(flags)));
  PHASOR_ASSIGN_OR_RETURN(Client client, Connect(worker->address(), options));
  return Deployment{std::move(worker), std::move(client)};
}

void WithWorker::SetUp() {
  static const auto kWorker = WorkerProcess::Start();
  ASSERT_THAT(kWorker, IsOk());
  address_ = (*kWorker)->address();
  ASSERT_OK_AND_ASSIGN(client_, Connect(address_));
}

bool BecomesIdle(const Client& client) {
  return Eventually([&] {
    const absl::StatusOr<Info> info = client.GetInfo();
    return info.ok() && info->memory_used_bytes == 0;
  });
}

Samples Tone::samples() const {
  Samples samples(length_);
  const double step = 2 * std::numbers::pi / static_cast<double>(length_);
  for (int64_t i = 0; i < length_; ++i) {
    samples[i] = std::polar(amplitude_, step * static_cast<double>(i * bin_ % length_));
  }
  return samples;
}

std::vector<float> Tone::cosine() const {
  std::vector<float> values;
  for (const std::complex<float> sample : samples()) values.push_back(sample.real());
  return values;
}

testing::AssertionResult Tone::IsSpectrum(const absl::StatusOr<Array>& result) const {
  Exact expected(length_);
  expected[bin_] = amplitude_ * static_cast<double>(length_);
  return Holds(result, {length_}, expected);
}

testing::AssertionResult Tone::IsHalfSpectrum(const absl::StatusOr<Array>& result) const {
  Exact expected(length_);
  for (const int64_t bin : {bin_, (length_ - bin_) % length_}) {
    expected[bin] += amplitude_ * static_cast<double>(length_) / 2;
  }
  expected.resize(length_ / 2 + 1);
  return Holds(result, {std::ssize(expected)}, expected);
}

testing::AssertionResult Holds(const absl::StatusOr<Array>& result, const Shape& shape,
                               const Exact& values) {
  if (!result.ok()) return testing::AssertionFailure() << result.status();
  if (result->resident()) return testing::AssertionFailure() << "it is resident";
  if (result->shape() != shape || result->size() != std::ssize(values)) {
    return testing::AssertionFailure()
           << "the shape is " << testing::PrintToString(result->shape());
  }
  Exact actual;
  Widen<bool>(*result, actual);
  Widen<uint8_t>(*result, actual);
  Widen<int32_t>(*result, actual);
  Widen<int64_t>(*result, actual);
  Widen<float>(*result, actual);
  Widen<double>(*result, actual);
  Widen<std::complex<float>>(*result, actual);
  Widen<std::complex<double>>(*result, actual);
  double error = 0;
  double norm = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    error += std::norm(actual[i] - values[i]);
    norm += std::norm(values[i]);
  }
  if (std::sqrt(error) <= 1e-6 * std::sqrt(norm)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the relative error is " << std::sqrt(error / norm)
                                     << " in " << testing::PrintToString(actual);
}

Scan::Scan(int64_t positions, int slices, int64_t side)
    : operation{.sampling = {0.1},
                .wavelength = 0.02,
                .sigma = 1,
                .thickness = {1},
                .slices = std::vector<int>(slices),
                .no_antialias = true} {
  Samples probe(side * side);
  probe[0] = 1;
  inputs = {{"potential", Array(std::vector<float>(side * side), {1, side, side})},
            {"wave", Array(std::move(probe), {side, side})},
            {"positions", Array(std::vector<double>(2 * positions), {positions, 2})},
            {"detectors", Array(std::vector<float>(side * side, 1), {1, side, side})}};
}

}  // namespace phasor::test
