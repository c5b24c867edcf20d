#ifndef PHASOR_TESTS_END_TO_END_FIXTURE_H_
#define PHASOR_TESTS_END_TO_END_FIXTURE_H_

#include <complex>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "phasor/client.h"
#include "processes/worker_process.h"
#include "support/eventually.h"
#include "support/status_matchers.h"

namespace phasor::test {

using Samples = std::vector<std::complex<float>>;
using Code = absl::StatusCode;

inline constexpr int64_t kMiB = 1 << 20;

// A worker and a client of it.
struct Deployment {
  std::unique_ptr<WorkerProcess> worker;
  Client client;
};

absl::StatusOr<Deployment> Deploy(std::vector<std::string> flags = {},
                                  const ClientOptions& options = {});

// Gives each test a new client of one worker that all such tests share.
class WithWorker : public testing::Test {
 protected:
  void SetUp() override;

  std::string address_;
  Client client_{nullptr};
};

// Whether the worker comes to hold no memory for anyone.
bool BecomesIdle(const Client& client);

// A signal whose spectrum is known in closed form, and differs from every other seed's.
class Tone {
 public:
  Tone(int64_t length, int64_t seed)
      : length_(length), bin_(seed % length), amplitude_(1 + static_cast<double>(seed % 1021)) {}

  Samples samples() const;
  // The real parts of those.
  std::vector<float> cosine() const;

  // Whether `result` is the FFT of samples(), or the half spectrum of cosine().
  testing::AssertionResult IsSpectrum(const absl::StatusOr<Array>& result) const;
  testing::AssertionResult IsHalfSpectrum(const absl::StatusOr<Array>& result) const;

 private:
  int64_t length_;
  int64_t bin_;
  double amplitude_;
};

// Whether `result` has this shape and, to single precision, these values, whatever its dtype.
testing::AssertionResult Holds(const absl::StatusOr<Array>& result, const Shape& shape,
                               const std::vector<std::complex<double>>& values);

// A scan through vacuum, in which the one detector sees the same at every position.
struct Scan {
  // The default would run for minutes on any device.
  explicit Scan(int64_t positions = 200'000, int slices = 1000, int64_t side = 256);

  Multislice operation;
  std::vector<Input> inputs;
};

}  // namespace phasor::test

#endif  // PHASOR_TESTS_END_TO_END_FIXTURE_H_
