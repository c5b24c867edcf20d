#ifndef PHASOR_RUNTIME_TEXT_H_
#define PHASOR_RUNTIME_TEXT_H_

#include <cstdint>
#include <string>

namespace phasor::runtime {

// Such as "512 bytes" or "1.5 GiB".
std::string FormatBytes(int64_t bytes);

// `bytes` bytes from the system's secure generator, in hexadecimal. Requires bytes <= 256.
std::string RandomHex(int bytes);

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_TEXT_H_
