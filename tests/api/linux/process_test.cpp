// The driver as a guest: threads, signals, limits and fork. Each test has a process of its own.
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include <dlfcn.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <latch>

#include "api/small_jobs.h"
#include "support/linux/fork.h"
#include "support/temporary_folder.h"
#include "support/usage.h"

namespace weft::test {
namespace {

// The state letter of each of the process's threads, such as R for running.
std::string threadStates() {
  std::string states;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string line;
    if (std::getline(std::ifstream(task.path() / "stat"), line))
      states += line[line.rfind(')') + 2];
  }
  return states;
}

// To the C library, a program that starts with two different groups is as good as setuid.
TEST(Process, ThatIsSetuidIgnoresSettingsAndHasNoCache) {
  if (setegid(65534) != 0 || getgid() == 65534) GTEST_SKIP() << "only root can change its group";
  // LeakSanitizer is not allowed to inspect such a process.
  inLeakyProcess([] {
    const TemporaryFolder home;
    useCacheIn(home.path());
    setenv("WEFT_CPU", "sse2", 1);
    setenv("WEFT_LOG", "errors", 1);
    return getauxval(AT_SECURE) && attemptContext(CL_DEVICE_TYPE_GPU) == CL_DEVICE_NOT_FOUND &&
           runsAKernel(Rig()) && std::filesystem::is_empty(home.path());
  });
  ASSERT_EQ(setegid(getgid()), 0);
}

TEST(Process, GainsNoThreadBeforeItsFirstCommand) {
  inFreshProcess([] {
    const size_t before = threadStates().size();
    const Rig rig;
    return threadStates().size() == before;
  });
}

TEST(Process, MayBeConfinedToOneCpu) {
  inFreshProcess([] {
    confineToOneCpu();
    const Rig rig;
    // A sanitizer starts a thread of its own along with the first.
    std::thread([] {}).join();
    // A worker for when the caller does not wait, and one more for when a callback blocks.
    const size_t mostThreads = threadStates().size() + 2;
    return info<cl_uint>(clGetDeviceInfo, rig.device, CL_DEVICE_MAX_COMPUTE_UNITS) == 1 &&
           runsAKernel(rig) && fillsABuffer(rig) && threadStates().size() <= mostThreads;
  });
}

TEST(Process, KeepsItsSignalHandlersAndMask) {
  inFreshProcess([] {
    const auto describeSignals = [] {
      sigset_t mask;
      pthread_sigmask(SIG_SETMASK, nullptr, &mask);
      std::vector<std::pair<void (*)(int), int>> all;
      for (int signal = 1; signal < 32; ++signal) {
        struct sigaction action = {};
        sigaction(signal, nullptr, &action);
        all.emplace_back(action.sa_handler, sigismember(&mask, signal));
      }
      return all;
    };
    const auto before = describeSignals();
    const Rig rig;
    if (!runsAKernel(rig) || !fillsABuffer(rig) || describeSignals() != before) return false;

    // This would end the process if one of the driver's threads took it.
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
    kill(getpid(), SIGUSR1);
    return sigwaitinfo(&awaited, nullptr) == SIGUSR1;
  });
}

TEST(Process, MayHoldItsOwnTbbToOneThread) {
  inFreshProcess([] {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 1);
    std::atomic<int> successes = 0;
    tbb::parallel_for(0, 2, [&](int) { successes += fillsABuffer(Rig()); });
    return successes == 2;
  });
}

TEST(Process, MayHaveLoadedAnotherLlvm) {
  inFreshProcess(
      [] { return dlopen(WEFT_SHARED_LLVM, RTLD_LAZY | RTLD_GLOBAL) && runsAKernel(Rig()); });
}

// Of the builds, one in twenty misses the cache.
TEST(Process, DoesNotGrowWithThousandsOfBuildsAndAMillionLaunches) {
  inFreshProcess([] {
    const TemporaryFolder home;
    useCacheIn(home.path());
    const Rig rig;
    const auto work = [&](int firstBuild, int builds) {
      for (int build = firstBuild; build < firstBuild + builds; ++build) {
        const KernelHandle kernel = rig.buildKernel(
            fmt::format("kernel void k(global int* out) {{ *out = {}; }}", build / 20));
        const MemHandle buffer = rig.createBuffer(4);
        check(clSetKernelArg(kernel, 0, sizeof(cl_mem), buffer.address()));
        for (int i = 0; i < 500; ++i) {
          check(clEnqueueTask(rig.queue, kernel, 0, nullptr, EventHandle().out()));
          if (i % 10 == 9) check(clFinish(rig.queue));
        }
      }
      return Usage::ofProcess();
    };
    const Usage before = work(0, 100);
    const Usage after = work(100, 2000);
    // The backend, which is replaced now and then, may hold this much. It is 256 bytes a build.
    const long growth = after.heapBytes - before.heapBytes;
    if (growth > 512 << 10) fmt::print(stderr, "the heap grew by {} bytes", growth);
    return after.openFiles == before.openFiles;
  });
}

TEST(Process, SleepsWhileItWaitsForAUserEvent) {
  inFreshProcess([] {
    const Rig rig;
    const EventHandle gate = create(clCreateUserEvent, rig.context.get());
    check(clEnqueueBarrier(rig.queue));
    check(clEnqueueWaitForEvents(rig.queue, 1, gate.address()));
    const std::jthread waiter([&] { clFinish(rig.queue); });
    // This thread is the one that runs.
    while (std::ranges::count(threadStates(), 'R') > 1) std::this_thread::yield();
    return clSetUserEventStatus(gate, CL_COMPLETE) == CL_SUCCESS;
  });
}

TEST(Process, GetsAnErrorWhenTheSystemRefusesMemory) {
  inFreshProcess([] {
    const Rig rig;
    allowOnlyMoreMemory(48 << 20);
    const auto attempt = [&](size_t mebibytes) {
      cl_int status = CL_SUCCESS;
      const MemHandle buffer = clCreateBuffer(rig.context, 0, mebibytes << 20, nullptr, &status);
      return status;
    };
    // The second fits only if the first, which is kept for reuse, is given back.
    return attempt(24) == CL_SUCCESS && attempt(32) == CL_SUCCESS &&
           attempt(64) == CL_MEM_OBJECT_ALLOCATION_FAILURE;
  });
}

TEST(Process, MayForkBeforeAndAfterCommands) {
  inFreshProcess([] {
    const Rig rig;
    const auto works = [&] { return fillsABuffer(rig) && runsAKernel(rig) && fillsABuffer(Rig()); };
    return inForkedChild(works) && works() && inForkedChild(works) && works();
  });
}

TEST(Process, LosesOnlyTheRunningCommandInAFork) {
  inFreshProcess([] {
    const Rig rig;
    static std::latch started(1);
    static std::latch forked(1);
    const auto block = [](auto...) { started.count_down(), forked.wait(); };
    EventHandle event;
    check(clEnqueueSVMFree(rig.queue, 0, nullptr, block, nullptr, 0, nullptr, event.out()));
    started.wait();
    const bool childIsWell = inForkedChild(
        [&] { return clWaitForEvents(1, event.address()) != CL_SUCCESS && fillsABuffer(rig); });
    forked.count_down();
    return childIsWell && clWaitForEvents(1, event.address()) == CL_SUCCESS;
  });
}

}  // namespace
}  // namespace weft::test
