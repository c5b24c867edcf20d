#include "client/cli/outputs.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <numeric>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/format.h"
#include "client/cli/interrupt.h"
#include "client/files/npy.h"
#include "client/files/png.h"

namespace phasor::cli {
namespace {

constexpr int64_t kMostPrinted = 4096;

std::string ExtensionOf(const std::string& path) {
  return absl::AsciiStrToLower(std::filesystem::path(path).extension().string());
}

bool IsPicture(const std::string& path) { return ExtensionOf(path) == ".png"; }

files::ArrayView ViewOf(const Array& array) {
  return {static_cast<v1::DType>(array.dtype()),
          array.shape(),
          {static_cast<const std::byte*>(array.data()), static_cast<size_t>(array.size_bytes())}};
}

absl::Status CheckPrintable(const Shape& shape) {
  // A double, since a shape that the worker has yet to check may overflow.
  if (std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies()) <= kMostPrinted) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "the result, of shape [%s], is too large to print; save it with -o FILE.npy or -o FILE.png",
      absl::StrJoin(shape, ", ")));
}

absl::Status PrintResults(const std::vector<Result::Output>& results) {
  std::string text;
  for (const auto& [name, array] : results) {
    PHASOR_RETURN_IF_ERROR(CheckPrintable(array.shape()));
    if (results.size() > 1) absl::StrAppend(&text, name, ":\n");
    absl::StrAppend(&text, FormatValues(ViewOf(array)), "\n");
  }
  return Print(text);
}

}  // namespace

void Outputs::Declare(Syntax& syntax, int count) {
  count_ = count;
  const auto take = [this](const std::string& path) {
    const std::string extension = ExtensionOf(path);
    if (!extension.empty() && extension != ".npy" && extension != ".png") {
      return absl::InvalidArgumentError("name a .npy file, or a .png for a picture");
    }
    return Parse(path == "-" ? "/dev/stdout" : path, paths_.emplace_back());
  };
  syntax.Add({.name = "-o,--output",
              .placeholder = count == 2 ? "FILE FILE" : "FILE",
              .help = absl::StrCat("A .npy or .png file", count == 1 ? "" : " for each result",
                                   "; without it, a small result is printed"),
              .take = take,
              .repeats = count != 1,
              .most_words = std::max(count, 1)});
  syntax.Flag("--log", picture_.log, "Draw a .png on a logarithmic scale");
}

void Outputs::Expect(std::vector<Shape> shapes) {
  count_ = static_cast<int>(shapes.size());
  shapes_ = std::move(shapes);
}

absl::Status Outputs::Check() const {
  if (paths_.empty()) {
    for (const Shape& shape : shapes_) PHASOR_RETURN_IF_ERROR(CheckPrintable(shape));
  }
  if (count_ != 0 && !paths_.empty() && paths_.size() != count_) {
    return absl::InvalidArgumentError(
        absl::StrFormat("give -o one file for each result: %d, not %d", count_, paths_.size()));
  }
  if (picture_.log && std::ranges::none_of(paths_, IsPicture)) {
    return absl::InvalidArgumentError("--log is for pictures; add -o FILE.png");
  }
  std::set<std::filesystem::path> seen;
  for (const std::string& path : paths_) {
    std::error_code ignored;
    // Opening a pipe only to close it would end its reader's input.
    if (std::filesystem::is_other(path, ignored)) continue;
    PHASOR_ASSIGN_OR_RETURN(const files::OutputFile file, files::OutputFile::Create(path));
    const std::filesystem::path whole = std::filesystem::absolute(file.destination(), ignored);
    if (!seen.insert(std::filesystem::weakly_canonical(whole, ignored)).second) {
      return absl::InvalidArgumentError(
          absl::StrCat("-o names ", Quoted(path), " twice; give each result a file of its own"));
    }
  }
  return absl::OkStatus();
}

absl::Status Outputs::Deliver(const std::vector<Result::Output>& results) const {
  if (paths_.empty()) return PrintResults(results);
  if (paths_.size() == results.size()) return Save(results);
  const auto append_name = [](std::string* text, const auto& result) { *text += result.name; };
  return absl::InvalidArgumentError(
      absl::StrFormat("the results are [%s]; give -o once for each, in that order",
                      absl::StrJoin(results, ", ", append_name)));
}

absl::Status Outputs::Save(const std::vector<Result::Output>& results) const {
  std::vector<files::OutputFile> drafts;
  for (size_t i = 0; i < results.size(); ++i) {
    PHASOR_ASSIGN_OR_RETURN(files::OutputFile file, files::OutputFile::Create(paths_[i]));
    const files::ArrayView array = ViewOf(results[i].array);
    PHASOR_RETURN_IF_ERROR(IsPicture(paths_[i]) ? files::WritePng(file, array, picture_)
                                                : files::WriteNpy(file, array));
    drafts.push_back(std::move(file));
  }
  if (Interruption() != 0) return absl::CancelledError("interrupted");
  for (files::OutputFile& file : drafts) PHASOR_RETURN_IF_ERROR(file.Commit());
  return absl::OkStatus();
}

absl::Status Print(const std::string& text) {
  if (std::fputs(text.c_str(), stdout) >= 0 && std::fflush(stdout) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot write to standard output");
}

}  // namespace phasor::cli
