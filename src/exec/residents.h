// Threads of our own, which sleep until they are called.
#pragma once

#include <semaphore.h>

#include <atomic>
#include <functional>

#include "exec/function_ref.h"

namespace weft {

// Any thread may use it, and none takes a lock.
class Residents {
 public:
  Residents() { sem_init(&bell_, /*pshared=*/0, /*value=*/0); }
  ~Residents() { sem_destroy(&bell_); }

  // Wakes one that rests. False if there is none.
  bool tryWake();
  // Starts another, which runs `life`. Throws if the system refuses.
  static void start(std::function<void()> life);

  // For a resident: counts it as resting, calls `beforeSleep`, and sleeps until it is woken.
  // Returns false if it is to end.
  bool rest(FunctionRef<void()> beforeSleep);
  // Lets each end, now or when it next rests.
  void dismiss();

 private:
  sem_t bell_;
  std::atomic<unsigned> resting_ = 0;
  std::atomic<unsigned> calls_ = 0;  // A ring of the bell without one of these is a dismissal.
  std::atomic<bool> isDismissed_ = false;
};

}  // namespace weft
