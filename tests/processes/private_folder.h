#ifndef PHASOR_TESTS_PROCESSES_PRIVATE_FOLDER_H_
#define PHASOR_TESTS_PROCESSES_PRIVATE_FOLDER_H_

#include <filesystem>
#include <string>

#include "absl/status/status.h"

namespace phasor::test {

// A new temporary folder, removed with its contents when this is destroyed.
class PrivateFolder {
 public:
  // Aborts if it cannot be made.
  PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  std::string operator/(const std::string& name) const { return path_ / name; }

  // Has `phasor credentials` put these here: ca.crt, server.crt, server.key, client.crt,
  // client.key and token.
  absl::Status MakeCredentials() const;

 private:
  std::filesystem::path path_;
};

}  // namespace phasor::test

#endif  // PHASOR_TESTS_PROCESSES_PRIVATE_FOLDER_H_
