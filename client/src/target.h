#ifndef PHASOR_CLIENT_SRC_TARGET_H_
#define PHASOR_CLIENT_SRC_TARGET_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace phasor::sdk {

// Where a caller's address leads, in gRPC's terms.
struct Target {
  enum class Kind : uint8_t {
    kOne,   // Surely one worker.
    kList,  // A fixed set of them.
    kName,  // Whichever a DNS name has at the time.
  };

  Kind kind = Kind::kOne;
  std::string uri;
  std::string authority;  // What TLS checks the certificate against.
  bool loopback = false;
};

// Looks up the names in a list, and so may block.
absl::StatusOr<Target> ParseTarget(std::string_view address);

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_TARGET_H_
