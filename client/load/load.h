#ifndef PHASOR_CLIENT_LOAD_LOAD_H_
#define PHASOR_CLIENT_LOAD_LOAD_H_

#include <string>

#include "absl/status/statusor.h"
#include "phasor/array.h"
#include "phasor/program.h"

// Files, as the SDK's types. These functions block.
namespace phasor::load {

// A .npy file, as files::ReadNpy takes them. Errors start with the path.
absl::StatusOr<Array> ReadArrayFile(const std::string& path);

// JSON of at most 16 MiB, as Program::FromJson takes it. Errors leave the path to the caller.
absl::StatusOr<Program> ReadProgram(const std::string& path);

}  // namespace phasor::load

#endif  // PHASOR_CLIENT_LOAD_LOAD_H_
