// The limits of control groups, read from a mock of /proc and /sys.
#include "os/linux/cgroup.h"

#include "support/temporary_folder.h"

namespace weft {
namespace {

class Cgroups : public testing::Test {
 protected:
  void belongTo(const std::string& list) const { root_.write("proc/self/cgroup", list); }
  void mount(const std::string& list) const { root_.write("proc/self/mountinfo", list); }
  void set(const std::string& file, const std::string& value) const {
    root_.write("sys/fs/cgroup/" + file, value + "\n");
  }
  CgroupLimits limits() const { return readCgroupLimits(root_.path()); }

 private:
  test::TemporaryFolder root_;
};

TEST_F(Cgroups, LimitNothingWhereAbsentOrUnset) {
  EXPECT_EQ(limits().cpus, SIZE_MAX);
  belongTo("nonsense\n0::/job\n");
  set("job/cpu.max", "max 100000");
  set("job/memory.max", "max");
  set("cpu.max", "100000 0");
  EXPECT_EQ(limits().cpus, SIZE_MAX);
  EXPECT_EQ(limits().memoryBytes, SIZE_MAX);
}

TEST_F(Cgroups, GiveTheTightestLimitOfAnyAncestorRoundedUp) {
  belongTo("0::/pod/job\n");
  set("pod/job/cpu.max", "800000 100000");
  set("pod/cpu.max", "250000 100000");
  set("other/cpu.max", "100000 100000");
  set("pod/job/memory.max", "4096");
  set("pod/memory.max", "8192");
  EXPECT_EQ(limits().cpus, 3);
  EXPECT_EQ(limits().memoryBytes, 4096);
  set("pod/job/cpu.max", "1000 100000");
  EXPECT_EQ(limits().cpus, 1);
}

// The list names the host's path, and the container sees its own group at the root.
TEST_F(Cgroups, OfVersion1AreFoundInAContainer) {
  belongTo("5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n3:memory:/docker/1f\n");
  set("cpu,cpuacct/cpu.cfs_period_us", "50000");
  set("cpu,cpuacct/cpu.cfs_quota_us", "-1");
  set("memory/memory.limit_in_bytes", "8192");
  EXPECT_EQ(limits().cpus, SIZE_MAX);
  set("cpu,cpuacct/cpu.cfs_quota_us", "100000");
  EXPECT_EQ(limits().cpus, 2);
  EXPECT_EQ(limits().memoryBytes, 8192);
}

TEST_F(Cgroups, AreFoundUnderAnotherNameThanTheListGives) {
  belongTo("4:cpuacct,cpu:/job\n3:cpuset:/job\n");
  mount(
      "30 25 0:26 / /sys/fs/cgroup/cpuset rw shared:9 - cgroup cgroup rw,cpuset\n"
      "31 25 0:27 / /sys/fs/cgroup/cpu,cpuacct rw shared:10 - cgroup cgroup rw,cpuacct,cpu\n");
  set("cpu,cpuacct/job/cpu.cfs_period_us", "100000");
  set("cpu,cpuacct/job/cpu.cfs_quota_us", "300000");
  EXPECT_EQ(limits().cpus, 3);
}

TEST_F(Cgroups, AreFoundBelowTheGroupThatAMountShows) {
  belongTo("0::/pods/a\\x2db/job\n");
  mount(R"(30 25 0:26 /pods/a /sys/fs/cgroup/other rw - cgroup2 none rw
31 25 0:26 /pods/a\134x2db /sys/fs/cgroup/my\040pod rw - cgroup2 none rw,nsdelegate)");
  set("other/cpu.max", "100000 100000");
  set("my pod/job/cpu.max", "200000 100000");
  set("my pod/memory.max", "4096");
  EXPECT_EQ(limits().cpus, 2);
  EXPECT_EQ(limits().memoryBytes, 4096);
}

}  // namespace
}  // namespace weft
