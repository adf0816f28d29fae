// Children of a fork that comes while another thread is inside the driver.
#include "support/linux/fork.h"

#include <thread>

#include "support/extension_calls.h"
#include "support/fixture.h"

namespace weft::test {
namespace {

constexpr const char* source = "kernel void k(global int* out) { *out = 7; }";

bool writesSeven(const Rig& rig, cl_program program) {
  std::vector<int> out(1);
  rig.run(KernelHandle(create(clCreateKernel, program, "k")).get(), {1}, out);
  return out[0] == 7;
}

// Each child takes the step that another thread of its parent was taking over and over.
bool childrenCanRepeat(const std::function<void()>& step) {
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) step();
  });
  for (int round = 0; round < 300; ++round) {
    usleep(100);  // Lets the other thread get going again.
    if (!inForkedChild([&] { return step(), true; })) return false;
  }
  return true;
}

TEST(ChildOfAFork, CreatesKernels) {
  inFreshProcess([] {
    const Rig rig;
    const ProgramHandle program = rig.buildProgram(source);
    return childrenCanRepeat(
        [&] { check(clReleaseKernel(clCreateKernel(program, "k", nullptr))); });
  });
}

TEST(ChildOfAFork, AllocatesSharedMemory) {
  inFreshProcess([] {
    const Rig rig;
    return childrenCanRepeat([&] { clSVMFree(rig.context, clSVMAlloc(rig.context, 0, 64, 0)); });
  });
}

TEST(ChildOfAFork, MapsBuffers) {
  inFreshProcess([] {
    const Rig rig;
    const MemHandle buffer = rig.createBuffer(64);
    return childrenCanRepeat([&] {
      void* bytes = create(clEnqueueMapBuffer, rig.queue, buffer, CL_TRUE, CL_MAP_READ, 0, 64, 0,
                           nullptr, nullptr);
      check(clEnqueueUnmapMemObject(rig.queue, buffer, bytes, 0, nullptr, nullptr));
      check(clFinish(rig.queue));
    });
  });
}

TEST(ChildOfAFork, ReplaysCommandBuffers) {
  inFreshProcess([] {
    const Rig rig;
    const CommandBufferHandle commands =
        create(clCreateCommandBufferKHR, 1, rig.queue.address(), nullptr);
    check(clFinalizeCommandBufferKHR(commands));
    return childrenCanRepeat([&] {
      check(clEnqueueCommandBufferKHR(0, nullptr, commands, 0, nullptr, nullptr));
      check(clFinish(rig.queue));
    });
  });
}

// The forks follow each other until the build ends, so some come while LLVM starts.
TEST(ChildOfAFork, BuildsTheFirstProgramThatItsParentWasBuilding) {
  if (isSanitized) GTEST_SKIP() << "a sanitizer's allocator may be locked in the child";
  inFreshProcess([] {
    setenv("WEFT_CACHE_SIZE", "0", 1);
    const Rig rig;
    const ProgramHandle program = rig.createProgram(source);
    const auto works = [&] {
      return clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) == CL_SUCCESS;
    };
    std::atomic<bool> isBuilt = false;
    const std::jthread builder([&] { works(), isBuilt = true; });
    std::vector<pid_t> children;
    while (!isBuilt && children.size() < 20) {
      usleep(500);
      if (children.emplace_back(fork()) != 0) continue;
      alarm(120);
      _exit(works() && writesSeven(rig, program) ? 0 : 1);
    }
    return std::ranges::count_if(children, [](pid_t child) {
             int status = 1;
             return waitpid(child, &status, 0) != child || status != 0;
           }) == 0;
  });
}

}  // namespace
}  // namespace weft::test
