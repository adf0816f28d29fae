// A driver that was loaded by dlopen has its thread-local variables allocated at their first use.
#include <pthread.h>

#include "support/fixture.h"
#include "support/linux/fork.h"

namespace weft::test {
namespace {

size_t stackBytesOfAThread() {
  pthread_attr_t attributes;
  pthread_getattr_default_np(&attributes);
  size_t bytes = 0;
  pthread_attr_getstacksize(&attributes, &bytes);
  pthread_attr_destroy(&attributes);
  return bytes;
}

TEST(ThreadStart, WithRoomForAStackAndLittleElseLeavesTheProcessAlive) {
  if (isSanitized) GTEST_SKIP() << "a sanitizer ends a process that runs out of memory";
  inFreshProcess([] {
    const Rig rig;
    for (size_t pages = 0; pages < 6; ++pages) {
      const bool isAlive = inForkedChild([&] {
        allowOnlyMoreMemory(stackBytesOfAThread() + pages * getpagesize());
        EventHandle event;
        check(clEnqueueNativeKernel(
            rig.queue, [](void*) {}, nullptr, 0, 0, nullptr, nullptr, 0, nullptr, event.out()));
        // Polling leaves the command to a worker, if one has started.
        while (info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) > 0)
          std::this_thread::yield();
        return true;
      });
      if (!isAlive) return false;
    }
    return true;
  });
}

}  // namespace
}  // namespace weft::test
