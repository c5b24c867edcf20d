#include "cuda/find_gpu.h"

#include <fstream>

#include "processes/private_folder.h"
#include "support/status_matchers.h"

namespace phasor::cuda {
namespace {

TEST(FindGpuTest, AGpuWithoutADriverIsAnErrorThatNamesTheDriver) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver != 0) GTEST_SKIP() << "this machine has a driver";
  const test::PrivateFolder devices;
  const std::filesystem::path card = devices / "0000:01:00.0";
  EXPECT_THAT(FindGpu(card.parent_path()).status(),
              test::FailsWith(absl::StatusCode::kNotFound, ""));

  std::filesystem::create_directory(card);
  std::ofstream(card / "class") << "0x030200\n";
  std::ofstream(card / "vendor") << "0x10de\n";

  EXPECT_THAT(FindGpu(card.parent_path()).status(),
              test::FailsWith(absl::StatusCode::kFailedPrecondition, "driver 580"));
}

}  // namespace
}  // namespace phasor::cuda
