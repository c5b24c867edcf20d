#ifndef PHASOR_CLIENT_CLI_TEXT_H_
#define PHASOR_CLIENT_CLI_TEXT_H_

#include <string>
#include <string_view>
#include <vector>

namespace phasor::cli {

std::string Trimmed(std::string_view text);

// The parts between commas, trimmed.
std::vector<std::string> SplitList(std::string_view text);

// `text` as a message may show it: in quotes, escaped, and cut short if it is long.
std::string Quoted(std::string_view text);

}  // namespace phasor::cli

#endif  // PHASOR_CLIENT_CLI_TEXT_H_
