#include <stratbench/core/cgroup.hpp>

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>

namespace stratbench::cgroup {
namespace {

class Cgroup : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root()); }

  static std::string root() { return testing::TempDir() + "cgroup-" + std::to_string(getpid()); }

  static void write(const std::string& name, const std::string& contents) {
    const std::filesystem::path path = root() + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << contents << '\n';
  }
};

TEST_F(Cgroup, WithNoLimitNothingIsLimited) {
  EXPECT_EQ(cpu_quota(root()), INFINITY);
  write("/proc/self/cgroup", "0::/");
  write("/sys/fs/cgroup/cpu.max", "max 100000");
  write("/sys/fs/cgroup/memory.max", "max");
  write("/sys/fs/cgroup/memory.current", "100");
  EXPECT_EQ(cpu_quota(root()), INFINITY);
  EXPECT_EQ(free_bytes(root()), INFINITY);
}

TEST_F(Cgroup, TheTightestLimitAboveTheProcessApplies) {
  write("/proc/self/cgroup", "0::/job/step");
  write("/sys/fs/cgroup/job/step/cpu.max", "800000 100000");
  write("/sys/fs/cgroup/job/cpu.max", "250000 100000");
  write("/sys/fs/cgroup/job/memory.max", "1000");
  write("/sys/fs/cgroup/job/memory.current", "900");
  write("/sys/fs/cgroup/job/memory.stat", "anon 400\nactive_file 200\ninactive_file 300");
  EXPECT_EQ(cpu_quota(root()), 2.5);
  EXPECT_EQ(free_bytes(root()), 600);
}

TEST_F(Cgroup, AContainerOfVersionOneSeesOnlyItsOwnGroup) {
  write("/proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/1\n3:memory:/docker/1");
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
  write("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
  EXPECT_EQ(cpu_quota(root()), INFINITY);
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "300000");
  write("/sys/fs/cgroup/memory/memory.limit_in_bytes", "1000");
  write("/sys/fs/cgroup/memory/memory.usage_in_bytes", "900");
  write("/sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 50");
  EXPECT_EQ(cpu_quota(root()), 3);
  EXPECT_EQ(free_bytes(root()), 150);
}

}  // namespace
}  // namespace stratbench::cgroup
