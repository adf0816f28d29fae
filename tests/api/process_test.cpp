// The driver as a guest: settings, exit and fork. Each test runs in a fresh process of its own.
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <latch>

#include "support/fixture.h"
#include "support/processes.h"

namespace weft::test {
namespace {

// Large enough to be shared among threads.
bool fillsABuffer(const Rig& rig, int value = 7) {
  const MemHandle buffer = rig.createBuffer(16 << 20);
  check(clEnqueueFillBuffer(rig.queue, buffer, &value, 4, 0, 16 << 20, 0, nullptr, nullptr));
  return rig.read<int>(buffer).back() == value;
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
        return attemptContext(CL_DEVICE_TYPE_GPU) == CL_DEVICE_NOT_FOUND;
      },
      "^weft: clCreateContextFromType failed with CL_DEVICE_NOT_FOUND: device_type 0x4 [^\n]*\n$");
}

TEST(Process, FindsTheDeviceUnavailableBelowTheBaseline) {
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
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit limit{pages * getpagesize() + (48 << 20), RLIM_INFINITY};
    setrlimit(RLIMIT_AS, &limit);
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
    for (int i = 0; i < 100'000; ++i)
      check(clEnqueueReadBuffer(rig.queue, buffer, CL_FALSE, 0, host.size(), host.data(), 0,
                                nullptr, nullptr));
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
    const auto works = [&] { return fillsABuffer(rig) && fillsABuffer(Rig()); };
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
