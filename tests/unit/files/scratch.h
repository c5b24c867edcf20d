#ifndef PHASOR_TESTS_UNIT_FILES_SCRATCH_H_
#define PHASOR_TESTS_UNIT_FILES_SCRATCH_H_

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "client/files/array.h"
#include "gtest/gtest.h"

namespace phasor::files {

template <typename T>
absl::Span<const std::byte> BytesOf(const T& values) {
  return {reinterpret_cast<const std::byte*>(values.data()),
          values.size() * sizeof(*values.data())};
}

// Gives each test a folder of its own, and the path of a file in it.
class ScratchTest : public testing::Test {
 protected:
  ScratchTest() {
    EXPECT_NE(mkdtemp(folder_.data()), nullptr);
    path_ = folder_ + "/array";
  }
  ~ScratchTest() override { std::filesystem::remove_all(folder_); }

  void Save(const std::string& contents) const { std::ofstream(path_) << contents; }

  std::string Load() const {
    std::ifstream file(path_);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  int64_t FileCount() const {
    return std::distance(std::filesystem::directory_iterator(folder_), {});
  }

  std::string folder_ = testing::TempDir() + "phasor-files-XXXXXX";
  std::string path_;
};

}  // namespace phasor::files

#endif  // PHASOR_TESTS_UNIT_FILES_SCRATCH_H_
