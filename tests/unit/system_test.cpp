// What each system does in its own way.
#include "support/system.h"

#include <gmock/gmock.h>

#include <thread>

#include "exec/kernel_call.h"
#include "os/build_id.h"
#include "os/cpu_topology.h"
#include "os/files.h"
#include "os/folders.h"
#include "os/memory.h"
#include "os/private_file.h"
#include "os/probe.h"
#include "os/thread_exit.h"
#include "os/timer.h"
#include "os/wildcards.h"
#include "support/environment.h"
#include "support/guarded_memory.h"
#include "support/temporary_folder.h"

namespace weft {
namespace {

using testing::ElementsAre;
using testing::Field;
using Mode = PrivateFile::Mode;

TEST(System, DescribesTheMachine) {
  const CpuTopology& topology = cpuTopology();
  EXPECT_EQ(topology.cpus.size(), CpuMask::ofProcess()->cpus().size());
  EXPECT_THAT(topology.concurrency,
              testing::AllOf(testing::Ge(1U), testing::Le(topology.cpus.size())));
  EXPECT_GT(topology.memoryBytes, size_t{64} << 20);
  EXPECT_FALSE(groupCpus(topology.cpus, CpuDomain::core).empty());
  EXPECT_GE(buildId().size(), 8);
}

TEST(System, HasAClockInNanoseconds) {
  const cl_ulong before = timerNanoseconds();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_GT(timerNanoseconds() - before, 1'000'000);
  EXPECT_GT(timerResolution(), 0);
}

TEST(System, ReadsTheEnvironment) {
  EXPECT_EQ(environmentVariable("WEFT_TEST_UNSET"), std::nullopt);
  const std::string value(1000, 'x');
  test::setVariable("TEST_LONG_VALUE", value.c_str());
  EXPECT_EQ(environmentVariable("TEST_LONG_VALUE"), value);
}

TEST(System, ProbesMemoryWithoutAFault) {
  const test::GuardedMemory memory(8, test::GuardedMemory::Guard::after);
  char copy[16];
  EXPECT_TRUE(copyIfReadable(copy, memory.data(), 8));
  EXPECT_FALSE(copyIfReadable(copy, memory.data(), 9));
  const std::span<std::byte> block = mapMemory(3 * pageBytes());
  EXPECT_TRUE(isMapped(block.data() + 1, block.size() - 1));
  unmapMemory(block);
  EXPECT_FALSE(isMapped(block.data(), 1));
}

TEST(System, MatchesWildcards) {
  for (const char* pattern :
       {"scan_2", "*", "scan*", "*_*2*", "s?an_[0-3]", "scan_[!a-z]", "scan\\_[]2]"})
    EXPECT_TRUE(matchesPattern(pattern, "scan_2")) << pattern;
  for (const char* pattern :
       {"", "scan", "Scan*", "*_", "scan_2?", "scan_[13]", "scan\\*", "scan_[2"})
    EXPECT_FALSE(matchesPattern(pattern, "scan_2")) << pattern;
}

thread_local int ofThread;
std::atomic<int> seenAtExit;
void noteAtExit() { seenAtExit = ofThread; }

TEST(System, CleansUpAThreadWhileItHasItsVariables) {
  std::thread([] {
    ofThread = 7;
    callAtThreadExit<noteAtExit>();
  }).join();
  EXPECT_EQ(seenAtExit, 7);
}

// As the driver's functions do, when a kernel calls them.
TEST(System, CatchesAnExceptionOnAKernelsOwnStack) {
  static bool isCaught;
  const KernelEntry entry = [](auto...) WEFT_KERNEL_ABI {
    try {
      volatile char frame[100'000] = {};
      if (frame[0] == 0) throw std::bad_alloc();
    } catch (const std::bad_alloc&) {
      isCaught = true;
    }
  };
  const Variant variant = {.entry = entry, .stackBytes = 1 << 20};
  const Launch launch{};
  EXPECT_TRUE((KernelCall{variant, nullptr, launch, {}}.run({})));
  EXPECT_TRUE(isCaught);
  EXPECT_THROW(throw std::bad_alloc(), std::bad_alloc);
}

TEST(PrivateFiles, KeepTheirBytesUnderAnyName) {
  const test::TemporaryFolder temporary;
  const std::string path = temporary.path() + "/кэш/緩存";
  createPrivateFolder(path);
  const PrivateFolder folder(path, Links::refuse);
  ASSERT_TRUE(folder);
  EXPECT_TRUE(std::filesystem::is_directory(path));
  EXPECT_TRUE(PrivateFile(folder, "draft", Mode::create).write("a\n"));
  EXPECT_FALSE(PrivateFile(folder, "draft", Mode::create));
  EXPECT_TRUE(PrivateFile(folder, "draft", Mode::append).write("bcd"));
  EXPECT_TRUE(PrivateFile(folder, "draft", Mode::append).resize(4));
  EXPECT_TRUE(PrivateFile(folder, "ü", Mode::overwrite).write("old"));
  EXPECT_TRUE(folder.rename("draft", "ü"));
  EXPECT_THAT(folder.list([](std::string_view name) { return name[0] != '.'; }),
              ElementsAre(Field(&PrivateFolder::Entry::name, "ü")));

  std::string bytes(4, '?');
  EXPECT_TRUE(PrivateFile(folder, "ü", Mode::read).read(bytes));
  EXPECT_EQ(bytes, "a\nbc");
  std::FILE* plain = openFile(path + "/ü", "a");
  ASSERT_NE(plain, nullptr);
  std::fputc('\n', plain);
  std::fclose(plain);
  EXPECT_EQ(PrivateFile(folder, "ü", Mode::read).status().bytes, 5);

  EXPECT_FALSE(PrivateFile(path, Mode::read, Links::follow));
  EXPECT_FALSE(PrivateFolder(path + "/ü", Links::follow));
  folder.remove("ü");
  EXPECT_FALSE(PrivateFile(folder, "ü", Mode::read));
}

TEST(PrivateFiles, CanBeTouched) {
  using namespace std::chrono_literals;
  const test::TemporaryFolder temporary;
  const std::string path = temporary.path() + "/file";
  ASSERT_TRUE(PrivateFile(path, Mode::create, Links::refuse));
  std::filesystem::last_write_time(path, std::filesystem::last_write_time(path) - 100h);
  const auto age = [&] {
    return std::chrono::system_clock::now() -
           PrivateFile(path, Mode::read, Links::refuse).status().modified;
  };
  EXPECT_GT(age(), 99h);
  PrivateFile(path, Mode::read, Links::refuse).touch();
  EXPECT_LT(std::chrono::abs(age()), 1h);
}

}  // namespace
}  // namespace weft
