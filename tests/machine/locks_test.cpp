// Which mutexes a launch takes. This program replaces the C library's functions that lock one.
#include <dlfcn.h>

#include "support/fixture.h"
#include "support/linux/fork.h"

namespace weft::test {
namespace {

std::atomic<bool> isWatching = false;
std::array<std::atomic<pthread_mutex_t*>, 64> locked;

int noteAndLock(const char* function, pthread_mutex_t* mutex) {
  for (size_t i = 0; isWatching && i < locked.size(); ++i)
    if (pthread_mutex_t* seen = nullptr;
        locked[i].compare_exchange_strong(seen, mutex) || seen == mutex)
      break;
  return reinterpret_cast<int (*)(pthread_mutex_t*)>(dlsym(RTLD_NEXT, function))(mutex);
}

// Brief and long launches, that are waited for, polled, or the last to hold their buffer.
void launchInEveryWay(const Rig& rig, cl_kernel kernel) {
  for (const size_t items : {64, 64, 1 << 12, 1 << 20}) {
    for (const bool polls : {false, true}) {
      MemHandle buffer = rig.createBuffer(4 << 20);
      const EventHandle gate = create(clCreateUserEvent, rig.context);
      EventHandle done;
      check(clSetKernelArg(kernel, 0, sizeof(cl_mem), buffer.address()));
      check(clEnqueueNDRangeKernel(rig.queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr,
                                   nullptr));
      check(clEnqueueNDRangeKernel(rig.queue, kernel, 1, nullptr, &items, nullptr, 1,
                                   gate.address(), done.out()));
      buffer.reset();
      check(clSetUserEventStatus(gate, CL_COMPLETE));
      while (polls && info<cl_int>(clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS) > 0)
        std::this_thread::yield();
      check(clFinish(rig.queue));
    }
  }
}

size_t mutexesSoFar(const Rig& rig, cl_kernel kernel) {
  isWatching = true;
  for (int round = 0; round < 3; ++round) launchInEveryWay(rig, kernel);
  isWatching = false;
  return std::ranges::count_if(locked, [](const auto& mutex) { return mutex != nullptr; });
}

TEST(Launches, TakeOnlyTheLockOfTheirContext) {
  inFreshProcess(
      [] {
        setenv("WEFT_TUNE", "0", 1);  // A further plan is compiled and loaded as the first one is.
        const std::array<Rig, 2> rigs = {Rig(), Rig()};
        std::vector<KernelHandle> kernels;
        for (const Rig& rig : rigs) {
          // It sees its groups, so that its code does not depend on the size of the range.
          kernels.push_back(rig.buildKernel(R"(
        __attribute__((reqd_work_group_size(64, 1, 1)))
        kernel void k(global int* out) { out[get_global_id(0)] = get_local_id(0); })"));
          launchInEveryWay(rig, kernels.back());
        }
        const size_t withOne = mutexesSoFar(rigs[0], kernels[0]);
        const size_t withTwo = mutexesSoFar(rigs[1], kernels[1]);
        fmt::print(stderr, "{} and {}", withOne, withTwo);
        return true;
      },
      "^1 and 2$");
}

}  // namespace
}  // namespace weft::test

int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  return weft::test::noteAndLock("pthread_mutex_lock", mutex);
}

int pthread_mutex_trylock(pthread_mutex_t* mutex) noexcept {
  return weft::test::noteAndLock("pthread_mutex_trylock", mutex);
}
