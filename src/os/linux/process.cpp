#include "os/process.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <string>

namespace weft {
namespace {

std::string tracerId() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "TracerPid:") continue;
  return status >> word ? word : "0";
}

}  // namespace

int processId() { return getpid(); }

// glibc has gettid only from 2.30.
int threadId() { return static_cast<int>(syscall(SYS_gettid)); }

bool isMainThread() { return threadId() == processId(); }

unsigned effectiveUserId() { return geteuid(); }

bool isTraced() { return tracerId() != "0"; }

bool isDebugged() {
  std::string name;
  std::ifstream("/proc/" + tracerId() + "/comm") >> name;
  return name.find("gdb") != std::string::npos || name.starts_with("lldb");
}

void stopInDebugger() { std::raise(SIGTRAP); }

bool callBeforeExit(void (*function)()) { return std::atexit(function) == 0; }

// A handler from atexit would belong to the library, and run as that is finalised.
void callAtExit(void (*function)()) {
  on_exit([](int, void* given) { reinterpret_cast<void (*)()>(given)(); },
          reinterpret_cast<void*>(function));
}

bool hasLostThreadsToExit() { return false; }

bool callAtFork(ForkHandler before, ForkHandler afterInParent, ForkHandler afterInChild) {
  return pthread_atfork(before, afterInParent, afterInChild) == 0;
}

}  // namespace weft
