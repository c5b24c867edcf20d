#include "processes/private_folder.h"

#include <cstdio>
#include <cstdlib>

#include "base/status_macros.h"
#include "processes/child_process.h"

namespace phasor::test {

PrivateFolder::PrivateFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "phasor-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    std::perror(pattern.c_str());
    std::abort();
  }
  path_ = pattern;
}

PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

absl::Status PrivateFolder::MakeCredentials() const {
  PHASOR_ASSIGN_OR_RETURN(const std::unique_ptr<ChildProcess> cli,
                          ChildProcess::Start(ProgramBesideThis("phasor"), {"credentials", path_}));
  return cli->Wait() == 0 ? absl::OkStatus() : absl::InternalError("`phasor credentials` failed");
}

}  // namespace phasor::test
