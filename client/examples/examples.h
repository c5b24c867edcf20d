#ifndef PHASOR_CLIENT_EXAMPLES_EXAMPLES_H_
#define PHASOR_CLIENT_EXAMPLES_EXAMPLES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "base/status_macros.h"
#include "phasor/client.h"

// Each example prints its answer, and fails if that is wrong. The last three also save a picture
// of their name in the current folder.
namespace phasor::examples {

absl::Status AesNonlinearity(const Client& client);
absl::Status BentCensus(const Client& client);
absl::Status GolayWeights(const Client& client);
absl::Status Autocorrelation(const Client& client);
absl::Status Atoms(const Client& client);
absl::Status Hologram(const Client& client);
absl::Status Spectrum(const Client& client);

// Prints an int64 answer under `title`, and fails unless it is `expected`.
absl::Status Report(std::string_view title, const Array& answer,
                    const std::vector<int64_t>& expected);

absl::Status SavePicture(const std::string& path, const Array& array, bool log = false);

}  // namespace phasor::examples

#endif  // PHASOR_CLIENT_EXAMPLES_EXAMPLES_H_
