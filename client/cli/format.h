#ifndef PHASOR_CLIENT_CLI_FORMAT_H_
#define PHASOR_CLIENT_CLI_FORMAT_H_

#include <string>

#include "client/files/array.h"

namespace phasor::cli {

// The array as nested lists, a row a line, in the form that ParseValues reads. Each number has the
// fewest digits that give it back exactly.
std::string FormatValues(const files::ArrayView& array);

}  // namespace phasor::cli

#endif  // PHASOR_CLIENT_CLI_FORMAT_H_
