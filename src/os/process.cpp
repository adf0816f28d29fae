#include "os/process.h"

#include <pthread.h>
#include <unistd.h>

#include <fstream>
#include <string>

namespace weft {

int processId() { return getpid(); }

int threadId() { return gettid(); }

bool isMainThread() { return threadId() == processId(); }

unsigned effectiveUserId() { return geteuid(); }

bool isTraced() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "TracerPid:") continue;
  return status >> word && word != "0";
}

bool callAtFork(ForkHandler before, ForkHandler afterInParent, ForkHandler afterInChild) {
  return pthread_atfork(before, afterInParent, afterInChild) == 0;
}

}  // namespace weft
