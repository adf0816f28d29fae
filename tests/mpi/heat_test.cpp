// examples/heat.cpp under Open MPI. The ranks stay on this host, and talk through shared memory.
#include <gmock/gmock.h>

#include <sched.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <regex>
#include <set>

#include "support/temporary_folder.h"

namespace weft::test {
namespace {

constexpr int width = 1024;
constexpr int height = 1000;
constexpr int steps = 20;
constexpr const char* unbound = " --oversubscribe --bind-to none";

class Heat : public testing::Test, public TemporaryFolder {
 protected:
  // Returns what the ranks print.
  std::string mpirun(const std::string& options) const {
    const std::string command = fmt::format(
        "cd '{0}' && unset WEFT_CACHE_SIZE && OCL_ICD_VENDORS='{1}/vendors' XDG_CACHE_HOME='{0}' "
        "'{2}' {3} --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo --timeout 120 "
        "{4} '{1}/examples/heat' {5} plate </dev/null >output 2>&1",
        path(), WEFT_BUILD_DIR, WEFT_MPIRUN, geteuid() == 0 ? "--allow-run-as-root" : "", options,
        steps);
    std::filesystem::remove(path() + "/plate");
    // NOLINTNEXTLINE(bugprone-command-processor): the shell is how users start mpirun.
    EXPECT_EQ(std::system(command.c_str()), 0) << contentsOf("output");
    return contentsOf("output");
  }

  std::string contentsOf(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(path() + "/" + name).rdbuf();
    return text.str();
  }
};

// A cell depends only on those within `steps` of it.
float cellOnHost(int x, int y) {
  constexpr int side = 2 * steps + 1;
  const auto isOnPlate = [&](int column, int row) {
    return x + column >= steps && x + column < width + steps && y + row >= steps &&
           y + row < height + steps;
  };
  std::vector<float> patch(side * side);
  for (int i = 0; i < side * side; ++i)
    if (isOnPlate(i % side, i / side))
      patch[i] = ((x + i % side - steps) / 48 + (y + i / side - steps) / 56) % 3 == 0 ? 100 : 0;
  for (int step = 0; step < steps; ++step) {
    const std::vector<float> old = patch;
    for (int i = side; i < side * (side - 1); ++i)
      if (isOnPlate(i % side, i / side))
        patch[i] = (old[i] + old[i - 1] + old[i + 1] + old[i - side] + old[i + side]) * 0.2F;
  }
  return patch[side * side / 2];
}

TEST_F(Heat, IsTheSameOnAnyNumberOfRanks) {
  mpirun(std::string("-n 1") + unbound);
  const std::string ofOne = contentsOf("plate");
  ASSERT_EQ(ofOne.size(), width * height * sizeof(float));
  for (const auto& [x, y] : {std::pair(0, 0), {96, 333}, {50, 500}, {width - 1, height - 1}}) {
    float cell = 0;
    std::memcpy(&cell, &ofOne[(y * width + x) * sizeof cell], sizeof cell);
    EXPECT_EQ(cell, cellOnHost(x, y)) << x << ", " << y;
  }
  for (const char* ranks : {"-n 2", "-n 3"}) {
    mpirun(std::string(ranks) + unbound);
    EXPECT_TRUE(contentsOf("plate") == ofOne) << ranks;
  }
}

TEST_F(Heat, KeepsEachRankToItsOwnCpu) {
  cpu_set_t permitted;
  ASSERT_EQ(sched_getaffinity(0, sizeof permitted, &permitted), 0);
  if (CPU_COUNT(&permitted) < 2) GTEST_SKIP() << "two ranks need two CPUs";
  const std::string output = mpirun("-n 2 --use-hwthread-cpus --bind-to hwthread");
  const std::regex line("Rank [01]: 500 rows, 1 compute units, CPUs ([0-9]+)\n");
  const std::set<std::string> cpus(
      std::sregex_token_iterator(output.begin(), output.end(), line, 1), {});
  EXPECT_EQ(cpus.size(), 2) << output;
}

// An entry comes into the cache by a rename, also where it replaces one.
TEST_F(Heat, CompilesOnceForAllRanks) {
  setenv("WEFT_TUNE", "0", 1);  // Its records would be entries too.
  const std::string cache = path() + "/weft";
  ASSERT_EQ(mkdir(cache.c_str(), S_IRWXU), 0);
  const int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  // With only one kind of event, two for the same name would be merged.
  ASSERT_GE(inotify_add_watch(watcher, cache.c_str(), IN_MOVED_FROM | IN_MOVED_TO), 0);
  const auto entriesWrittenBy = [&](const std::string& ranks) {
    mpirun(ranks + unbound);
    alignas(inotify_event) char events[1 << 14];
    const ssize_t bytes = read(watcher, events, sizeof events);
    int count = 0;
    for (ssize_t at = 0; at < bytes;) {
      const auto& event = reinterpret_cast<const inotify_event&>(events[at]);
      count += (event.mask & IN_MOVED_TO) != 0;
      at += sizeof event + event.len;
    }
    return count;
  };
  EXPECT_EQ(entriesWrittenBy("-n 3"), 3) << "the program and its two kernels";
  EXPECT_EQ(entriesWrittenBy("-n 2"), 0);
  close(watcher);
}

}  // namespace
}  // namespace weft::test
