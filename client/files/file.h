#ifndef PHASOR_CLIENT_FILES_FILE_H_
#define PHASOR_CLIENT_FILES_FILE_H_

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "client/files/array.h"

// Blocking file access. No object here is thread-safe.
namespace phasor::files {

// `status`, with `path` at the start of its message if it is an error.
absl::Status AboutFile(const std::string& path, const absl::Status& status);

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

// A file or pipe, read from the start. Its errors do not name it.
class InputFile {
 public:
  static absl::StatusOr<InputFile> Open(const std::string& path);

  // The next `count` bytes, or fewer at the end. Memory follows what the file holds, not `count`.
  absl::StatusOr<Bytes> Read(size_t count);

 private:
  InputFile() = default;

  std::unique_ptr<std::FILE, CloseFile> file_;
  size_t known_size_ = 0;  // 0 for a pipe.
};

// A file that appears whole or not at all: it is written beside its path, and takes that name on
// Commit. Dropping it sooner leaves the path as it was. A device, a pipe or an open descriptor
// such as /dev/stdout is written in place. Its errors name the path.
class OutputFile {
 public:
  static absl::StatusOr<OutputFile> Create(const std::string& path);

  // Each requires that Commit has not been called.
  absl::Status Write(absl::Span<const std::byte> bytes);
  absl::Status Commit();

  const std::string& path() const { return path_; }
  // Where the path leads, if it is a symbolic link.
  const std::string& destination() const { return destination_; }

 private:
  struct Discard {
    void operator()(std::string* draft) const;
  };

  OutputFile() = default;
  absl::Status LastError() const;

  std::string path_;
  std::string destination_;
  std::unique_ptr<std::string, Discard> draft_;  // Its path.
  std::unique_ptr<std::FILE, CloseFile> file_;
};

}  // namespace phasor::files

#endif  // PHASOR_CLIENT_FILES_FILE_H_
