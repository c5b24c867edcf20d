// Checks the FFT of a delayed impulse, from the worker at argv[1], against its closed form.

#include <phasor/client.h>
#include <phasor/complex.h>

#include <complex>
#include <iostream>
#include <numbers>
#include <vector>

namespace {

constexpr int kLength = 12;

absl::Status CheckFft(const char* address) {
  const absl::StatusOr<phasor::Client> client = phasor::Connect(address);
  if (!client.ok()) return client.status();
  std::vector<double> impulse(kLength);
  impulse[1] = 1;
  std::vector<std::complex<double>> spectrum(kLength);
  const auto result = client->Run(phasor::Fft{}, impulse, {.into = {spectrum}});
  if (!result.ok()) return result.status();

  for (int k = 0; k < kLength; ++k) {
    const auto expected = exp(phasor::Complex<double>(0, -2 * std::numbers::pi * k / kLength));
    const phasor::Complex<double> actual(spectrum[k].real(), spectrum[k].imag());
    if (!(abs(actual - expected) < 1e-14)) return absl::InternalError("the spectrum is wrong");
  }
  return absl::OkStatus();
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status = CheckFft(argc > 1 ? argv[1] : "127.0.0.1:50051");
  std::cout << "FFT: " << status << '\n';
  return status.ok() ? 0 : 1;
}
