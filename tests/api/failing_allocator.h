// Replaces operator new in the whole test program, the driver included, so that it can be made to
// fail. Only the calling thread's allocations are counted.
#pragma once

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

}  // namespace weft::test
