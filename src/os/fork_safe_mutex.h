// A mutex for work that is too long for a fork to wait for, such as a compilation.
#pragma once

#include <atomic>

#include "os/generation.h"

namespace weft {

// The child of a fork takes it over from a thread that was left behind. So what it guards must be
// usable at any moment of that thread's work.
class ForkSafeMutex {
 public:
  void lock() {
    const unsigned self = processGeneration();
    while (holder_.exchange(self) == self) holder_.wait(self);
  }

  void unlock() {
    holder_ = 0;
    holder_.notify_all();
  }

 private:
  std::atomic<unsigned> holder_ = 0;  // The generation of the process whose thread holds it.
};

}  // namespace weft
