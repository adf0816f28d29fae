// What the standard library cannot do for a thread.
#pragma once

#include <semaphore.h>

namespace weft {

// As debuggers show it. At most 15 characters.
void nameThisThread(const char* name);

// Beyond every CPU if the system does not say.
unsigned currentCpu();

// Starts at zero. Unlike std::counting_semaphore, it neither spins nor wakes more than one thread.
class ThreadSemaphore {
 public:
  ThreadSemaphore() { sem_init(&semaphore_, /*pshared=*/0, /*value=*/0); }
  ThreadSemaphore(const ThreadSemaphore&) = delete;
  ~ThreadSemaphore() { sem_destroy(&semaphore_); }

  void release() { sem_post(&semaphore_); }
  void acquire() {
    while (sem_wait(&semaphore_) != 0) {  // A signal has interrupted it.
    }
  }

 private:
  sem_t semaphore_;
};

}  // namespace weft
