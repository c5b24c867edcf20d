#ifndef PHASOR_RUNTIME_TEXT_H_
#define PHASOR_RUNTIME_TEXT_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace phasor::runtime {

// Such as "512 bytes" or "1.5 GiB".
std::string FormatBytes(int64_t bytes);

// Anyone's text as printable ASCII between double quotes, cut off after `limit` of its bytes.
std::string Quoted(std::string_view text, size_t limit = 64);

// `bytes` bytes from the system's secure generator, in hexadecimal. Requires bytes <= 256.
std::string RandomHex(int bytes);

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_TEXT_H_
