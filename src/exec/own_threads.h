// Threads of our own, for when oneTBB has none to give. They sleep between calls.
#pragma once

#include <atomic>
#include <functional>

#include "exec/function_ref.h"
#include "os/thread.h"

namespace weft {

// Any thread may use it, and none takes a lock.
class OwnThreads {
 public:
  // Wakes one that sleeps. False if there is none.
  bool tryWake();
  // Starts another, which runs `life`. Throws if the system refuses.
  static void start(std::function<void()> life);

  // For one of the threads: counts it as asleep, calls `beforeSleep`, and sleeps until it is woken.
  // Returns false if it is to end.
  bool sleep(FunctionRef<void()> beforeSleep);
  // Lets each end, now or when it next sleeps.
  void stop();

 private:
  ThreadSemaphore wakeUp_;
  std::atomic<unsigned> sleeping_ = 0;
  std::atomic<unsigned> calls_ = 0;  // A thread that wakes and finds none of these ends.
  std::atomic<bool> isStopped_ = false;
};

}  // namespace weft
