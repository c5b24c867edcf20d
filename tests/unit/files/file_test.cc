#include "client/files/file.h"

#include <string_view>

#include "support/status_matchers.h"
#include "unit/files/scratch.h"

namespace phasor::files {
namespace {

using test::FailsWith;
using test::IsOk;
using OutputFileTest = ScratchTest;

absl::Status Replace(const std::string& path, std::string_view text) {
  PHASOR_ASSIGN_OR_RETURN(OutputFile file, OutputFile::Create(path));
  PHASOR_RETURN_IF_ERROR(file.Write(BytesOf(text)));
  return file.Commit();
}

TEST_F(OutputFileTest, ADroppedFileLeavesNoTrace) {
  Save("old");
  {
    ASSERT_OK_AND_ASSIGN(OutputFile file, OutputFile::Create(path_));
    ASSERT_THAT(file.Write(BytesOf(std::string_view("new"))), IsOk());
    EXPECT_EQ(Load(), "old");
  }
  EXPECT_EQ(Load(), "old");
  EXPECT_EQ(FileCount(), 1);
}

TEST_F(OutputFileTest, ReplacingAFileKeepsItsPermissionsAndLinks) {
  Save("old");
  std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
  std::filesystem::create_symlink(path_, folder_ + "/link");

  ASSERT_THAT(Replace(folder_ + "/link", "new"), IsOk());

  EXPECT_EQ(Load(), "new");
  EXPECT_EQ(std::filesystem::status(path_).permissions(), std::filesystem::perms::owner_all);
  EXPECT_EQ(FileCount(), 2);
}

TEST_F(OutputFileTest, ADanglingLinkIsWrittenThrough) {
  std::filesystem::create_symlink("array", folder_ + "/near");
  std::filesystem::create_symlink("near", folder_ + "/far");

  ASSERT_THAT(Replace(folder_ + "/far", "new"), IsOk());

  EXPECT_EQ(Load(), "new");
  EXPECT_TRUE(std::filesystem::is_symlink(folder_ + "/far"));
}

TEST_F(OutputFileTest, ALoopOfLinksIsRefused) {
  std::filesystem::create_symlink("array", path_);
  EXPECT_THAT(Replace(path_, "new").ToString(), testing::HasSubstr("symbolic links"));
}

TEST_F(OutputFileTest, ErrorsNameThePathAndTheCause) {
  EXPECT_THAT(Replace(folder_ + "/missing/out.npy", "new"),
              FailsWith(absl::StatusCode::kNotFound, "out.npy: cannot write: No such file"));
  EXPECT_THAT(Replace(folder_, "new"),
              FailsWith(absl::StatusCode::kFailedPrecondition, "Is a directory"));
}

}  // namespace
}  // namespace phasor::files
