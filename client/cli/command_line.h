#ifndef PHASOR_CLIENT_CLI_COMMAND_LINE_H_
#define PHASOR_CLIENT_CLI_COMMAND_LINE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/command.h"

namespace phasor::cli {

// Gives the options in `common` and those of the chosen command their values, from `words` (the
// arguments after the program's name) and the environment, and returns that command. Returns null
// after printing the help or version, if that was asked for.
absl::StatusOr<Command*> ParseCommandLine(const std::vector<std::string>& words,
                                          const Syntax& common, const Commands& commands);

}  // namespace phasor::cli

#endif  // PHASOR_CLIENT_CLI_COMMAND_LINE_H_
