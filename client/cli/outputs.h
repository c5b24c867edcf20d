#ifndef PHASOR_CLIENT_CLI_OUTPUTS_H_
#define PHASOR_CLIENT_CLI_OUTPUTS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/syntax.h"
#include "client/files/picture.h"
#include "phasor/call.h"

namespace phasor::cli {

// Where a command's results go: to the files named with -o, or else to standard output.
class Outputs {
 public:
  // `count` is how many results the command has, or 0 if that varies. This object must then stay
  // where it is.
  void Declare(Syntax& syntax, int count);

  // Says how many results there will be, where Declare could not; or even their shapes.
  void Expect(int count) { count_ = count; }
  void Expect(std::vector<Shape> shapes);

  // Finds what would make Deliver fail and can be known before any work is done.
  absl::Status Check() const;

  // Blocks. No file appears unless all were written whole.
  absl::Status Deliver(const std::vector<Result::Output>& results) const;

  // Whether a file is named for result `index`.
  bool Saves(size_t index) const { return index < paths_.size(); }

 private:
  absl::Status Save(const std::vector<Result::Output>& results) const;

  int count_ = 0;
  std::vector<Shape> shapes_;
  std::vector<std::string> paths_;
  files::PictureOptions picture_;
};

// Writes to standard output, and fails if that does.
absl::Status Print(const std::string& text);

}  // namespace phasor::cli

#endif  // PHASOR_CLIENT_CLI_OUTPUTS_H_
