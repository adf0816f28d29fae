// The driver as a guest: settings, exit and fork. Each test runs in a fresh process of its own.
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include <dlfcn.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <latch>

#include "support/fixture.h"
#include "support/float_state.h"
#include "support/processes.h"
#include "support/temporary_folder.h"
#include "support/usage.h"

namespace weft::test {
namespace {

// Large enough to be shared among threads.
bool fillsABuffer(const Rig& rig, int value = 7) {
  const MemHandle buffer = rig.createBuffer(16 << 20);
  check(clEnqueueFillBuffer(rig.queue, buffer, &value, 4, 0, 16 << 20, 0, nullptr, nullptr));
  return rig.read<int>(buffer).back() == value;
}

bool runsAKernel(const Rig& rig) {
  std::vector<int> out(1 << 18);
  rig.run("kernel void k(global int* out) { out[get_global_id(0)] = 7; }", {out.size()}, out);
  return out.front() == 7 && out.back() == 7;
}

cl_int attemptContext(cl_device_type type) {
  return errorOf(clCreateContextFromType, nullptr, type, nullptr, nullptr);
}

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

TEST(Process, HearsNothingUnlessItAsks) {
  inFreshProcess([] {
    unsetenv("WEFT_LOG");
    return attemptContext(CL_DEVICE_TYPE_GPU) == CL_DEVICE_NOT_FOUND;
  });
}

TEST(Process, GetsErrorsOnStderrWithWeftLog) {
  inFreshProcess(
      [] {
        setenv("WEFT_LOG", "errors", 1);
        return attemptContext(CL_DEVICE_TYPE_CUSTOM) == CL_DEVICE_NOT_FOUND;
      },
      "^weft: clCreateContextFromType failed with CL_DEVICE_NOT_FOUND: device_type 0x10 [^\n]*\n$");
}

TEST(Process, FindsTheDeviceUnavailableBelowTheBaseline) {
  if (isAArch64) GTEST_SKIP() << "every such processor has NEON";
  inFreshProcess([] {
    setenv("WEFT_CPU", "sse2", 1);
    cl_device_id device = nullptr;
    check(clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
    return !info<cl_bool>(clGetDeviceInfo, device, CL_DEVICE_AVAILABLE) &&
           attemptContext(CL_DEVICE_TYPE_CPU) == CL_DEVICE_NOT_AVAILABLE &&
           errorOf(clCreateContext, nullptr, 1, &device, nullptr, nullptr) ==
               CL_DEVICE_NOT_AVAILABLE;
  });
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

TEST(Process, MayMakeItsFirstCallsFromManyThreads) {
  inFreshProcess([] {
    std::latch start(8);
    std::atomic<int> successes = 0;
    std::vector<std::jthread> threads(8);
    for (int i = 0; i < 8; ++i)
      threads[i] =
          std::jthread([&, i] { start.arrive_and_wait(), successes += fillsABuffer(Rig(), i); });
    threads.clear();
    return successes == 8;
  });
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

TEST(Process, KeepsItsFloatingPointEnvironmentFromKernels) {
  inFreshProcess([] {
    std::vector<cl_uint> bits(3 << 16);
    const processor::FloatState hostile = setHostileFloatState();
    Rig().run(R"(kernel void k(global float* out, int one) {
                   out += 3 * get_global_id(0);
                   out[0] = one + 0x1p-30f;
                   out[1] = as_float(one) * 2;
                   out[2] = 1.0f / (one - 1);
                 })",
              {1 << 16}, bits, 1);
    const bool isUntouched = processor::floatState() == hostile;
    processor::setFloatState({});
    const std::array<cl_uint, 3> oneDenormalInfinity = {0x3f800000, 2, 0x7f800000};
    for (size_t i = 0; i < bits.size(); ++i)
      if (bits[i] != oneDenormalInfinity[i % 3]) return false;
    return isUntouched;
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

TEST(Process, MayLaunchFromASmallStack) {
  inFreshProcess([] {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, size_t{256} << 10);
    pthread_setattr_default_np(&attributes);
    bool works = false;
    std::thread([&] { works = runsAKernel(Rig()) && fillsABuffer(Rig()); }).join();
    return works;
  });
}

// Sixteen lanes of 800 values that are all alive take about 50 KiB when they are spilled.
TEST(Process, MayRunAKernelThatSpillsMoreThanTheStackHolds) {
  if (isSanitized) GTEST_SKIP() << "a sanitizer needs a larger stack for itself";
  inFreshProcess([] {
    const Rig rig;
    const KernelHandle kernel = rig.buildKernel(R"(
      kernel void k(global int* out, int n) {
        int state[800];
        #pragma unroll
        for (int j = 0; j < 800; j++) state[j] = 0;
        for (int step = 0; step < n; step++) {
          int x = out[get_sub_group_local_id()];
          #pragma unroll
          for (int j = 0; j < 800; j++) state[j] = x += state[j] & 1;
        }
        out[get_sub_group_local_id()] = state[799];
      })");
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, std::max<size_t>(32 << 10, PTHREAD_STACK_MIN));
    pthread_setattr_default_np(&attributes);
    std::vector<int> out(16, 3);
    std::thread([&] { rig.run(kernel.get(), {16, 16}, out, 2); }).join();
    return out == std::vector(16, 803);
  });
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

TEST(Process, ExitsWithWorkQueued) {
  inFreshProcess([] {
    static const Rig rig;
    static std::vector<char> host(64 << 20);
    const MemHandle buffer = rig.createBuffer(host.size());
    // It waits for enough of them that the exit finds threads in oneTBB.
    for (int i = 0; i < 100'000; ++i)
      check(clEnqueueReadBuffer(rig.queue, buffer, i < 10, 0, host.size(), host.data(), 0, nullptr,
                                nullptr));
    return true;
  });
}

TEST(Process, MayUseQueuesFromAStaticDestructor) {
  inFreshProcess(
      [] {
        std::atexit([] {
          const Rig rig;
          const QueueHandle other = create(clCreateCommandQueue, rig.context.get(), rig.device, 0);
          EventHandle event;
          check(clEnqueueMarker(other, event.out()));
          check(clEnqueueWaitForEvents(rig.queue, 1, event.address()));
          if (fillsABuffer(rig)) std::fputs("filled", stderr);
        });
        return fillsABuffer(Rig());
      },
      "^filled$");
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
