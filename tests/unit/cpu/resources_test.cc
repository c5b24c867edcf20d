#include "cpu/resources.h"

#include <unistd.h>

#include <fstream>

#include "cpu/memory_pool.h"
#include "support/status_matchers.h"

namespace phasor::cpu {
namespace {

constexpr int64_t kMebibyte = 1 << 20;

class ResourcesTest : public testing::Test {
 protected:
  void SetUp() override { Write("proc/meminfo", "MemTotal: 4096 kB\nMemAvailable:    1024 kB"); }
  void TearDown() override { std::filesystem::remove_all(root()); }

  static std::filesystem::path root() {
    return testing::TempDir() + "phasor_resources_" + std::to_string(getpid());
  }

  static void Write(const std::string& path, const std::string& text) {
    std::filesystem::create_directories((root() / path).parent_path());
    std::ofstream(root() / path) << text << "\n";
  }
};

TEST_F(ResourcesTest, WithoutLimitsTheWholeMachineIsFree) {
  Write("proc/self/cgroup", "0::/");
  Write("sys/fs/cgroup/memory.max", "max");
  Write("sys/fs/cgroup/cpu.max", "max 100000");
  EXPECT_EQ(FreeMemory(root()), kMebibyte);
  EXPECT_EQ(CoresWithinQuota(16, root()), 16);
}

TEST_F(ResourcesTest, TheTightestAncestorRulesInVersion2) {
  Write("proc/self/cgroup", "0::/pod/worker");
  Write("sys/fs/cgroup/pod/memory.max", "9000");
  Write("sys/fs/cgroup/pod/memory.current", "5000");
  Write("sys/fs/cgroup/pod/memory.stat", "anon 2000\ninactive_file 2500\nactive_file 500");
  Write("sys/fs/cgroup/pod/worker/memory.max", "8000");
  Write("sys/fs/cgroup/pod/cpu.max", "250000 100000");
  Write("sys/fs/cgroup/pod/worker/cpu.max", "800000 100000");
  EXPECT_EQ(FreeMemory(root()), 7000);
  EXPECT_EQ(CoresWithinQuota(16, root()), 3);
  EXPECT_EQ(CoresWithinQuota(2, root()), 2);
}

TEST_F(ResourcesTest, AContainerFindsItsVersion1LimitsAtTheTopOfTheMount) {
  Write("proc/self/cgroup", "4:memory:/docker/abc\n3:cpuset:/\n2:cpu,cpuacct:/docker/abc");
  Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9000");
  Write("sys/fs/cgroup/memory/memory.usage_in_bytes", "1000");
  Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "10000");
  Write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
  EXPECT_EQ(FreeMemory(root()), 8000);
  EXPECT_EQ(CoresWithinQuota(16, root()), 1);

  Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
  EXPECT_EQ(CoresWithinQuota(16, root()), 16);
}

TEST(MemoryPoolTest, ReusesAFreedBlock) {
  MemoryPool pool({.idle_bytes = 4 * kMebibyte, .total_bytes = 8 * kMebibyte});
  ASSERT_THAT(pool.Allocate(kMebibyte), test::IsOk());
  EXPECT_EQ(pool.idle_bytes(), kMebibyte);
  ASSERT_OK_AND_ASSIGN(const device::Memory again, pool.Allocate(kMebibyte));
  EXPECT_EQ(pool.idle_bytes(), 0);
}

TEST(MemoryPoolTest, KeepsNoMoreThanItsLimits) {
  MemoryPool pool({.idle_bytes = 4 * kMebibyte, .total_bytes = 8 * kMebibyte});
  for (const int64_t size : {1, 2, 3, 5})
    ASSERT_THAT(pool.Allocate(size * kMebibyte), test::IsOk());
  EXPECT_EQ(pool.idle_bytes(), 3 * kMebibyte);
  ASSERT_OK_AND_ASSIGN(const device::Memory large, pool.Allocate(6 * kMebibyte));
  EXPECT_EQ(pool.idle_bytes(), 0);
}

TEST(MemoryPoolTest, RefusesWhatTheSystemCannotMap) {
  MemoryPool pool({});
  EXPECT_THAT(pool.Allocate(int64_t{1} << 60),
              test::FailsWith(absl::StatusCode::kResourceExhausted, "could not allocate"));
}

}  // namespace
}  // namespace phasor::cpu
