#include "os/thread.h"

#include <pthread.h>
#include <sched.h>

namespace weft {

void nameThisThread(const char* name) { pthread_setname_np(pthread_self(), name); }

unsigned currentCpu() { return sched_getcpu(); }

}  // namespace weft
