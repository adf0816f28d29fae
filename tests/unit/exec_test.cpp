// The executor, copies and fills, and how a range is cut, with plain functions in place of kernels.

#include <gtest/gtest.h>
#include <oneapi/tbb/task.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <future>
#include <latch>
#include <numeric>
#include <random>

#include "exec/ndrange.h"
#include "exec/task_list.h"
#include "exec/tbb_loop.h"
#include "exec/transfer.h"
#include "os/cpu_topology.h"
#include "os/thread.h"
#include "support/error.h"
#include "support/float_state.h"
#include "support/limits.h"
#include "support/sanitizers.h"

namespace weft {
namespace {

using namespace std::chrono_literals;

bool runsEachChunkOnce(Executor& executor, uint32_t count) {
  std::vector<int> visits(count);
  executor.forEachChunk(count, [&](uint32_t chunk) { ++visits[chunk]; });
  return visits == std::vector(count, 1);
}

void startTbb(Executor& executor) {
  for (unsigned loop = 0; loop < TbbLoop::loopsBeforeStart; ++loop)
    executor.forEachChunk(100 * executor.concurrency(), [](uint32_t) {});
}

bool runsPostedTask(Executor& executor) {
  const auto done = std::make_shared<std::promise<void>>();
  executor.post([done] { done->set_value(); });
  return done->get_future().wait_for(60s) == std::future_status::ready;
}

TEST(Executor, RunsEachChunkOnceWhileManyThreadsShareIt) {
  Executor executor;
  std::vector<std::jthread> callers(3);
  for (std::jthread& caller : callers)
    caller = std::jthread([&] {
      for (uint32_t count = 0; count < 300; ++count)
        EXPECT_TRUE(runsEachChunkOnce(executor, count));
    });
}

void expectEveryCpuInALoopOfATask(uint32_t chunksPerCpu) {
  Executor executor;
  startTbb(executor);
  std::atomic<unsigned> arrived = 0;
  std::promise<void> done;
  executor.post([&] {
    executor.forEachChunk(chunksPerCpu * executor.concurrency(), [&](uint32_t) {
      for (++arrived; arrived < executor.concurrency();) std::this_thread::yield();
    });
    done.set_value();
  });
  EXPECT_EQ(done.get_future().wait_for(60s), std::future_status::ready);
}

TEST(Executor, UsesEveryCpuThoughNobodyWaitsInIt) {
  expectEveryCpuInALoopOfATask(1);
  expectEveryCpuInALoopOfATask(100);
}

void expectATaskToRunBesideABlockedOne() {
  Executor executor;
  std::promise<void> release;
  executor.post([released = release.get_future().share()] { released.wait(); });
  EXPECT_TRUE(runsPostedTask(executor));
  release.set_value();
}

TEST(Executor, RunsATaskWhileAnotherIsBlocked) { expectATaskToRunBesideABlockedOne(); }

TEST(Executor, RunsATaskThatAChunkOfALongLoopWaitsFor) {
  Executor executor;
  startTbb(executor);
  const uint32_t count = 100 * executor.concurrency();
  std::atomic<uint32_t> begun = 0;
  const auto body = [&](uint32_t) {
    std::this_thread::sleep_for(10us);
    if (++begun == count) executor.runBlocking([&] { EXPECT_TRUE(runsPostedTask(executor)); });
  };
  executor.forEachChunk(count, body, /*mayBlock=*/true);
}

// ThreadSanitizer cannot see how TBB hands a task over.
#if !WEFT_HAS_TSAN
TEST(Executor, DoesWithoutTbbWorkersThatTheApplicationBlocks) {
  std::promise<void> release;
  const std::shared_future released = release.get_future();
  const int workers = tbb::this_task_arena::max_concurrency() - 1;
  std::atomic<int> blocked = 0;
  for (int i = 0; i < workers; ++i)
    tbb::this_task_arena::enqueue([&blocked, released] { ++blocked, released.wait(); });
  while (blocked < workers) std::this_thread::yield();
  expectEveryCpuInALoopOfATask(1);
  expectEveryCpuInALoopOfATask(100);
  expectATaskToRunBesideABlockedOne();
  release.set_value();
}

TEST(Executor, LeavesOnlyLongLoopsToTbb) {
  Executor executor(Cpus{cpuTopology().cpus.front(), cpuTopology().cpus.front() + 1});
  startTbb(executor);
  for (const uint32_t count : {4, 1000}) {
    std::atomic<uint32_t> inTasks = 0;
    executor.forEachChunk(count, [&](uint32_t) { inTasks += !!tbb::task::current_context(); });
    EXPECT_EQ(inTasks, count == 4 ? 0 : count);
  }
}

TEST(Executor, RunsEachChunkWithinATaskThatTheApplicationHasCancelled) {
  Executor executor;
  startTbb(executor);
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    EXPECT_TRUE(runsEachChunkOnce(executor, 100'000));
  });
}
#endif

// Linux passes over the CPUs that the machine does not have.
Cpus manyCpus() {
  Cpus cpus(64);
  std::iota(cpus.begin(), cpus.end(), cpuTopology().cpus.front());
  return cpus;
}

// The chunks of four loops, and eight tasks, all have to run at once. That leaves a thread for each
// loop's owner, whose chunks the others may all have taken.
TEST(Executor, SharesManyThreadsAmongTasksAndLoops) {
  Executor executor(manyCpus());
  std::atomic<unsigned> arrived = 0;
  std::atomic<unsigned> sawAll = 0;
  std::latch tasksDone(8);
  const auto end = std::chrono::steady_clock::now() + 60s;
  const auto meet = [&](uint32_t) {
    for (++arrived; arrived < 60 && std::chrono::steady_clock::now() < end;)
      std::this_thread::sleep_for(1ms);
    sawAll += arrived == 60;
  };
  for (int task = 0; task < 8; ++task) executor.post([&] { meet(0), tasksDone.count_down(); });
  while (arrived < 8) std::this_thread::yield();
  std::vector<std::jthread> callers(4);
  for (std::jthread& caller : callers)
    caller = std::jthread([&] { executor.forEachChunk(13, meet); });
  callers.clear();
  tasksDone.wait();
  EXPECT_EQ(sawAll, 60);
}

TEST(Executor, RunsEachChunkOfLongLoopsOnceOnManyThreads) {
  Executor executor(manyCpus());
  std::vector<std::jthread> callers(10);
  for (std::jthread& caller : callers)
    caller = std::jthread([&] {
      for (uint32_t count = 5000; count < 5020; ++count)
        EXPECT_TRUE(runsEachChunkOnce(executor, count));
    });
}

// The threads of the first loop have no more to do in it, and the second has chunks to spare.
TEST(Executor, KeepsTheThreadsOfALongLoopOutOfAnother) {
  Executor executor(manyCpus());
  startTbb(executor);
  std::latch firstHasBegun(1);
  std::latch secondHasBegun(1);
  std::latch firstHasEnded(1);
  std::atomic_flag isBegun;
  const std::jthread second([&] {
    firstHasBegun.wait();
    executor.forEachChunk(5000, [&](uint32_t) {
      if (!isBegun.test_and_set()) secondHasBegun.count_down();
      firstHasEnded.wait();
    });
  });
  executor.forEachChunk(5000, [&](uint32_t chunk) {
    if (chunk > 0) return;
    firstHasBegun.count_down();
    secondHasBegun.wait();
  });
  firstHasEnded.count_down();
}

// The pauses are about as long as a worker spins, so tasks come as workers are leaving.
TEST(Executor, LeavesNoTaskBehindAsWorkersComeAndGo) {
  for (const Cpus& cpus : {Cpus{cpuTopology().cpus.front()}, manyCpus()}) {
    Executor executor(cpus);
    std::atomic<unsigned> ran = 0;
    std::vector<std::jthread> posters(3);
    for (std::jthread& poster : posters)
      poster = std::jthread([&] {
        for (unsigned round = 0; round < 100; ++round) {
          for (unsigned i = 0; i < round % 5; ++i) executor.post([&] { ++ran; });
          ASSERT_TRUE(runsPostedTask(executor));
          std::this_thread::sleep_for(3us * round);
        }
      });
    posters.clear();
    for (const auto end = std::chrono::steady_clock::now() + 60s; ran < 600;)
      ASSERT_TRUE(runsPostedTask(executor) && std::chrono::steady_clock::now() < end);
    EXPECT_EQ(ran, 600);
  }
}

TEST(TaskList, GivesTheOldestFirst) {
  TaskList list;
  std::string order;
  const auto add = [&](char name) {
    list.add(std::make_unique<TaskList::Task>(TaskList::Task{[&order, name] { order += name; }}));
  };
  for (const char name : {'a', 'b', 'c'}) add(name);
  list.take()->run();
  add('d');
  while (const auto task = list.take()) task->run();
  EXPECT_EQ(order, "abcd");
}

TEST(Executor, KeepsToItsCpusAndRestoresTheCallers) {
  const unsigned cpu = cpuTopology().cpus.back();
  Executor executor({cpu});
  const std::optional<CpuMask> before = CpuMask::ofThisThread();
  std::promise<unsigned> taskCpu;
  executor.post([&] { taskCpu.set_value(currentCpu()); });
  EXPECT_EQ(taskCpu.get_future().get(), cpu);
  executor.forEachChunk(8, [&](uint32_t) { EXPECT_EQ(currentCpu(), cpu); });
  EXPECT_TRUE(CpuMask::ofThisThread() == before);
}

// ThreadSanitizer refuses new threads in the child of a process that has several.
#if !WEFT_HAS_TSAN && !defined(_WIN32)
TEST(Executor, WorksInTheChildOfAFork) {
  Executor executor;
  startTbb(executor);
  ASSERT_TRUE(runsPostedTask(executor) && runsEachChunkOnce(executor, 100'000));
  const pid_t child = fork();
  if (child == 0) _exit(runsPostedTask(executor) && runsEachChunkOnce(executor, 100'000) ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}
#endif

std::vector<std::byte> counting(size_t size) {
  std::vector<std::byte> bytes(size);
  for (size_t i = 0; i < size; ++i) bytes[i] = static_cast<std::byte>(i % 251);
  return bytes;
}

TEST(Transfer, CopiesAndFillsRegionsAndNothingElse) {
  Executor executor;
  const Size3 region = {3003, 50, 3};
  constexpr size_t row = 3100;
  constexpr size_t slice = row * 52;
  const std::vector<std::byte> source = counting(region[0] * region[1] * region[2]);
  const std::vector<std::byte> pattern = counting(7);
  std::vector<std::byte> copied(slice * 3);
  std::vector<std::byte> filled = copied;
  std::vector<std::byte> wantCopied = copied;
  std::vector<std::byte> wantFilled = copied;
  copyRect(executor, {&copied[5], row, slice}, {source.data(), 3003, 3003 * 50}, region);
  fillRect(executor, {&filled[5], row, slice}, region, pattern);
  for (size_t i = 0; i < source.size(); ++i) {
    const size_t at = 5 + i % 3003 + i / 3003 % 50 * row + i / (3003 * 50) * slice;
    wantCopied[at] = source[i];
    wantFilled[at] = pattern[i % 7];
  }
  EXPECT_TRUE(copied == wantCopied);
  EXPECT_TRUE(filled == wantFilled);
}

// The larger regions take several chunks, which end within rows.
TEST(Transfer, CopiesAndFillsShortRowsOfEveryLength) {
  Executor executor;
  for (size_t length = 1; length <= 70; ++length) {
    const Size3 region = {length, 1000, 5};
    const size_t row = length + 3;
    const size_t slice = row * 1001;
    const std::vector<std::byte> source = counting(length * 5000);
    std::vector<std::byte> copied(slice * 5);
    std::vector<std::byte> filled = copied;
    std::vector<std::byte> wantCopied = copied;
    std::vector<std::byte> wantFilled = copied;
    copyRect(executor, {copied.data(), row, slice}, {source.data(), length, length * 1000}, region);
    fillRect(executor, {filled.data(), row, slice}, region, std::span(source).subspan(1, length));
    for (size_t i = 0; i < source.size(); ++i) {
      const size_t at = i % length + i / length % 1000 * row + i / (length * 1000) * slice;
      wantCopied[at] = source[i];
      wantFilled[at] = source[1 + i % length];
    }
    EXPECT_TRUE(copied == wantCopied && filled == wantFilled) << length;
  }
}

TEST(Transfer, StreamsPastTheCacheAtOddAddresses) {
  Executor executor;
  const std::vector<std::byte> pattern = counting(127);
  const size_t size = (cpuTopology().cacheBytes / 2 / 127 + 2000) * 127;
  std::string filled(size + 2, 'x');
  std::string copied(size + 4, 'x');
  fillBytes(executor, &filled[1], size, pattern);
  copyBytes(executor, &copied[3], &filled[1], size);
  EXPECT_EQ(std::memcmp(&copied[3], pattern.data(), 127), 0);
  EXPECT_EQ(std::memcmp(&copied[3], &copied[3 + 127], size - 127), 0);
  EXPECT_EQ((std::string{filled.front(), filled.back(), copied[2], copied.back()}), "xxxx");
}

// The argument block is an array of counts, one for each item.
WEFT_KERNEL_ABI void countVisits(const std::byte* arguments, const Launch* launch, const Box* box,
                                 std::byte*) {
  auto* visits = reinterpret_cast<int*>(const_cast<std::byte*>(arguments));
  const Size3& size = launch->globalSize;
  for (size_t z = box->begin[2]; z < box->end[2]; ++z)
    for (size_t y = box->begin[1]; y < box->end[1]; ++y)
      for (size_t x = box->begin[0]; x < box->end[0]; ++x)
        ++visits[(z * size[1] + y) * size[0] + x];
}

void expectEachItemOnceAtAnyPace(Executor& executor, unsigned rounds) {
  std::mt19937 random(1);
  const auto upTo = [&](size_t limit) { return 1 + random() % limit; };
  for (unsigned round = 0; round < rounds; ++round) {
    const Launch launch = {{upTo(150), upTo(round % 2 ? 30 : 2), upTo(5)}};
    const Variant variant = {countVisits, 0, Variant::Unit::workItem, {upTo(70), upTo(4), upTo(2)}};
    const size_t items = launch.globalSize[0] * launch.globalSize[1] * launch.globalSize[2];
    std::vector<int> visits(items);
    Pace pace = {std::array<uint64_t, 5>{0, 1, 3'000, 100'000, 10'000'000'000}[round % 5], round};
    const auto* arguments = reinterpret_cast<const std::byte*>(visits.data());
    runKernel(
        executor,
        {variant, arguments, launch, {{}, launch.globalSize}, static_cast<Sharing>(round % 3)},
        pace);
    ASSERT_EQ(std::memcmp(visits.data(), std::vector(items, 1).data(), items * sizeof(int)), 0)
        << "round " << round;
  }
}

TEST(NDRange, CoversEachItemOnceAtAnyPace) {
  Executor few;
  expectEachItemOnceAtAnyPace(few, 600);
  Executor many(manyCpus());
  expectEachItemOnceAtAnyPace(many, 30);
}

// The kernel takes a thousand times as long as its pace says.
TEST(NDRange, SharesOutALaunchThatTurnsOutLong) {
  static std::atomic<size_t> largestBox;
  const KernelEntry dawdle = [](auto, auto, const Box* box, auto) WEFT_KERNEL_ABI {
    const size_t items = box->end[0] - box->begin[0];
    for (size_t seen = largestBox;
         seen < items && !largestBox.compare_exchange_weak(seen, items);) {
    }
    std::this_thread::sleep_for(10us * items);
  };
  Executor executor(manyCpus());
  Pace pace = {10'000};
  const Variant variant = {dawdle, 0, Variant::Unit::workItem, {1, 1, 1}};
  runKernel(executor, {variant, nullptr, {}, {{}, {1024, 1, 1}}}, pace);
  EXPECT_LE(largestBox, 1024 / 64);
}

void runOneItem(KernelEntry entry, size_t scratchBytes) {
  Executor executor;
  Pace pace;
  const Variant variant = {entry, scratchBytes, Variant::Unit::workItem, {1, 1, 1}};
  runKernel(executor, {variant, nullptr, {}, {{}, {1, 1, 1}}}, pace);
}

TEST(NDRange, HasItsOwnFloatingPointEnvironment) {
  const processor::FloatState hostile = test::setHostileFloatState();
  runOneItem(
      [](auto...) WEFT_KERNEL_ABI { EXPECT_TRUE(processor::floatState().hasDefaultModes()); }, 0);
  const processor::FloatState after = processor::floatState();
  processor::setFloatState({});
  EXPECT_FALSE(hostile.hasDefaultModes());
  EXPECT_EQ(after, hostile);
}

TEST(Executor, KeepsTheCallersFloatingPointEnvironmentOverALongLoop) {
  Executor executor;
  startTbb(executor);
  const processor::FloatState hostile = test::setHostileFloatState();
  executor.forEachChunk(100'000, [](uint32_t) {});
  const processor::FloatState after = processor::floatState();
  processor::setFloatState({});
  EXPECT_EQ(after, hostile);
}

TEST(NDRange, GrowsScratchOrFails) {
  constexpr size_t size = size_t{100} << 20;
  const KernelEntry touchEnds = [](auto, auto, auto, std::byte* scratch) WEFT_KERNEL_ABI {
    EXPECT_EQ(reinterpret_cast<uintptr_t>(scratch) % limits::alignment, 0u);
    scratch[0] = scratch[size + scratchMargin - 1] = {};
  };
  runOneItem(touchEnds, size);
  try {
    runOneItem(touchEnds, size_t{1} << 60);
    ADD_FAILURE() << "no error";
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), CL_OUT_OF_RESOURCES);
  }
}

}  // namespace
}  // namespace weft
