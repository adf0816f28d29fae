// Makes a fork wait for the brief steps that other threads are in the middle of. Its child then
// finds their locks free and their data whole.
#pragma once

#include "os/mutex.h"

namespace weft {

// These come in pairs, which may nest. Between them a thread must not wait for anything that takes
// long, call the application or take a scheduler's lock. The first waits for a fork that has begun.
void delayForks() noexcept;
void allowForks() noexcept;
// How many pairs the calling thread is within.
unsigned forkDelayDepth() noexcept;

struct ScopedForkDelay {
  ScopedForkDelay() { delayForks(); }
  ScopedForkDelay(const ScopedForkDelay&) = delete;
  ~ScopedForkDelay() { allowForks(); }
};

// No fork happens while it is held. For long work, see fork_safe_mutex.h.
class BriefMutex {
 public:
  void lock() {
    delayForks();
    mutex_.lock();
  }

  void unlock() {
    mutex_.unlock();
    allowForks();
  }

 private:
  Mutex mutex_;
};

}  // namespace weft
