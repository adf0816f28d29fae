// Replaces operator new in the whole test program, the driver included, so that it can be made to
// fail. Only the calling thread's allocations are counted.
#pragma once

#include <CL/cl.h>

#include <functional>

namespace weft::test {

class FailingAllocator {
 public:
  // Lets this many allocations succeed, and fails the next.
  explicit FailingAllocator(int successes);
  ~FailingAllocator();

  bool hasFailed = false;
  int successesLeft;
  int liveBlocks = 0;
};

// Fails each allocation of `call` in turn, and expects an error code and no leak. `call` releases
// whatever it creates, and `queue` is finished before each try. Returns how often it was refused:
// it may succeed without an allocation that it can spare, such as that of a task for another
// thread.
int refusalsOf(const std::function<cl_int()>& call, cl_command_queue queue);

}  // namespace weft::test
