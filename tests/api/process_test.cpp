// The driver as a guest: settings, stacks and exit. Each test runs in a fresh process of its own.
#include <latch>

#include "api/small_jobs.h"
#include "support/environment.h"
#include "support/float_state.h"
#include "support/processes.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __lsan_disable();

namespace weft::test {
namespace {

TEST(Process, HearsNothingUnlessItAsks) {
  inFreshProcess([] {
    setVariable("WEFT_LOG", "");
    return attemptContext(CL_DEVICE_TYPE_GPU) == CL_DEVICE_NOT_FOUND;
  });
}

TEST(Process, GetsErrorsOnStderrWithWeftLog) {
  inFreshProcess(
      [] {
        setVariable("WEFT_LOG", "errors");
        return attemptContext(CL_DEVICE_TYPE_CUSTOM) == CL_DEVICE_NOT_FOUND;
      },
      "^weft: clCreateContextFromType failed with CL_DEVICE_NOT_FOUND: device_type 0x10 [^\n]*\n$");
}

TEST(Process, FindsTheDeviceUnavailableBelowTheBaseline) {
  if (isAArch64) GTEST_SKIP() << "every such processor has NEON";
  inFreshProcess([] {
    setVariable("WEFT_CPU", "sse2");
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

TEST(Process, MayLaunchFromASmallStack) {
  inFreshProcess([] {
    bool works = false;
    onThreadWithStack(256 << 10, [&] { works = runsAKernel(Rig()) && fillsABuffer(Rig()); });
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
    std::vector<int> out(16, 3);
    onThreadWithStack(32 << 10, [&] { rig.run(kernel.get(), {16, 16}, out, 2); });
    return out == std::vector(16, 803);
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

TEST(Process, MayBuildFromAStaticDestructor) {
  inFreshProcess(
      [] {
        std::atexit([] {
          if (runsAKernel(Rig(), 8)) std::fputs("ran", stderr);
        });
        return runsAKernel(Rig());
      },
      "^ran$");
}

TEST(Process, ExitsWhileOtherThreadsBuild) {
  inFreshProcess([] {
    static std::atomic<int> results = 0;
    for (int i = 0; i < 3; ++i)
      std::thread([] {
        // LeakSanitizer does not see a thread's own stack while it is on the compiler's.
        if (__lsan_disable) __lsan_disable();
        while (true) results += runsAKernel(Rig());
      }).detach();
    while (results < 6) std::this_thread::yield();
    return true;
  });
}

}  // namespace
}  // namespace weft::test
