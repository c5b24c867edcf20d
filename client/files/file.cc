#include "client/files/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace phasor::files {
namespace {

constexpr size_t kFirstPipeRead = size_t{1} << 16;

// The descriptor that a path such as /dev/fd/1 names, or -1.
int DescriptorAt(const std::filesystem::path& path) {
  std::error_code ignored;
  int descriptor = -1;
  const bool listed = std::filesystem::equivalent(path.parent_path(), "/proc/self/fd", ignored);
  return listed && absl::SimpleAtoi(path.filename().string(), &descriptor) ? descriptor : -1;
}

// A stream that writes where `descriptor` would, or null with errno set.
std::FILE* OpenCopyOf(int descriptor) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  std::FILE* const file = copy < 0 ? nullptr : fdopen(copy, "wb");
  if (copy >= 0 && file == nullptr) close(copy);
  return file;
}

// Where the symbolic links at the end of `path` lead: to a descriptor, a file, or a name that is
// still free. Requires that they form no loop.
std::filesystem::path FollowLinks(std::filesystem::path path) {
  while (DescriptorAt(path) < 0) {
    std::error_code not_a_link;
    const std::filesystem::path target = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

}  // namespace

absl::Status AboutFile(const std::string& path, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(path, ": ", status.message())};
}

absl::StatusOr<InputFile> InputFile::Open(const std::string& path) {
  InputFile input;
  input.file_.reset(std::fopen(path.c_str(), "rbe"));
  struct stat facts = {};
  if (!input.file_ || fstat(fileno(input.file_.get()), &facts) != 0) {
    return absl::ErrnoToStatus(errno, "cannot read");
  }
  if (S_ISREG(facts.st_mode)) input.known_size_ = facts.st_size;
  return input;
}

absl::StatusOr<Bytes> InputFile::Read(size_t count) {
  Bytes bytes;
  size_t filled = 0;
  while (filled == bytes.size() && filled < count) {
    const size_t room = std::max({kFirstPipeRead, known_size_, 2 * filled});
    PHASOR_RETURN_IF_ERROR(bytes.Resize(std::min(count, room)));
    filled += std::fread(bytes.data() + filled, 1, bytes.size() - filled, file_.get());
  }
  if (std::ferror(file_.get()) != 0) return absl::ErrnoToStatus(errno, "cannot read");
  PHASOR_RETURN_IF_ERROR(bytes.Resize(filled));
  return bytes;
}

absl::StatusOr<OutputFile> OutputFile::Create(const std::string& path) {
  OutputFile output;
  output.path_ = path;
  struct stat old = {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) return output.LastError();
  // Renaming onto a symbolic link would replace the link and not its file.
  const std::filesystem::path destination = FollowLinks(path);
  output.destination_ = destination;
  // Whoever opened a descriptor expects the bytes at its offset, in that very file.
  const int descriptor = DescriptorAt(destination);
  if (descriptor >= 0 || (exists && !S_ISREG(old.st_mode))) {
    output.file_.reset(descriptor >= 0 ? OpenCopyOf(descriptor) : std::fopen(path.c_str(), "wbe"));
    if (!output.file_) return output.LastError();
    return output;
  }
  if (exists && access(path.c_str(), W_OK) != 0) return output.LastError();

  const std::string draft =
      destination.parent_path() / absl::StrCat(".phasor-", absl::Hex(std::random_device()()));
  output.file_.reset(std::fopen(draft.c_str(), "wbxe"));
  if (!output.file_) return output.LastError();
  output.draft_.reset(new std::string(draft));
  if (exists) fchmod(fileno(output.file_.get()), old.st_mode & ACCESSPERMS);
  return output;
}

absl::Status OutputFile::Write(absl::Span<const std::byte> bytes) {
  if (bytes.empty()) return absl::OkStatus();
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size();
  return written && std::fflush(file_.get()) == 0 ? absl::OkStatus() : LastError();
}

absl::Status OutputFile::Commit() {
  if (std::fclose(file_.release()) != 0) return LastError();
  if (draft_ && std::rename(draft_->c_str(), destination_.c_str()) != 0) return LastError();
  draft_.reset();
  return absl::OkStatus();
}

absl::Status OutputFile::LastError() const {
  return AboutFile(path_, absl::ErrnoToStatus(errno, "cannot write"));
}

void OutputFile::Discard::operator()(std::string* draft) const {
  std::remove(draft->c_str());
  delete draft;
}

}  // namespace phasor::files
