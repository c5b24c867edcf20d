#ifndef PHASOR_BENCH_SERVING_CALLERS_H_
#define PHASOR_BENCH_SERVING_CALLERS_H_

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "phasor/client.h"

namespace phasor::bench {

// Makes one blocking call each time. For one thread.
using Caller = std::function<absl::StatusOr<Timing>()>;

// The FFT over every axis of `input`.
Fft WholeFft(const Array& input);

Caller StockCaller(const std::string& address, const Array& input);
Caller SdkCaller(const Client& client, const Array& input);
absl::StatusOr<Caller> SharedCaller(const Client& client, const Array& input);

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_SERVING_CALLERS_H_
