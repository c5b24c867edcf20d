#ifndef PHASOR_FLAGS_H_
#define PHASOR_FLAGS_H_

#include <array>
#include <cstdint>
#include <variant>

#include "rpc/options.h"

namespace phasor {

enum class Backend : uint8_t { kAuto, kCuda, kCpu };
inline constexpr std::array kBackendNames = {"auto", "cuda", "cpu"};

struct Flags {
  rpc::Options server;
  Backend backend = Backend::kAuto;
  bool check_health = false;
};

// Reads phasord's command line and PHASORD_* variables. Or prints help, the version or an error,
// and returns the status to exit with.
std::variant<Flags, int> ParseFlags(int argc, const char* const* argv);

}  // namespace phasor

#endif  // PHASOR_FLAGS_H_
