#include "rpc/files.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "runtime/limits.h"

namespace phasor::rpc {

absl::StatusOr<std::string> ReadCredentialFile(const char* flag, const std::string& path) {
  constexpr size_t kLargestFile = 4 * runtime::kMiB;
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"), close);
  std::string text(kLargestFile + 1, '\0');
  if (file != nullptr) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (file == nullptr || std::ferror(file.get()) != 0) {
    return absl::InvalidArgumentError(absl::StrFormat("%s: cannot read %s: %s", flag, path,
                                                      std::generic_category().message(errno)));
  }
  if (text.size() > kLargestFile) {
    return absl::InvalidArgumentError(
        absl::StrFormat("%s: %s is over 4 MiB, so it is no file of credentials", flag, path));
  }
  return std::string(absl::StripPrefix(text, "\xEF\xBB\xBF"));
}

}  // namespace phasor::rpc
