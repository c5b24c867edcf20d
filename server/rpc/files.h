#ifndef PHASOR_RPC_FILES_H_
#define PHASOR_RPC_FILES_H_

#include <string>

#include "absl/status/statusor.h"

namespace phasor::rpc {

// The text of a file of credentials, without any UTF-8 byte-order mark. Errors name `flag`.
absl::StatusOr<std::string> ReadCredentialFile(const char* flag, const std::string& path);

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_FILES_H_
