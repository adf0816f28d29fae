#include "os/process.h"

#include <cstdlib>

#include "os/windows/privacy.h"

extern "C" BOOLEAN NTAPI RtlDllShutdownInProgress();

namespace weft {

int processId() { return static_cast<int>(GetCurrentProcessId()); }

int threadId() { return static_cast<int>(GetCurrentThreadId()); }

bool isMainThread() { return false; }

// The last part of the identifier tells the users of one machine apart.
unsigned effectiveUserId() {
  const PSID user = currentUser();
  return user ? *GetSidSubAuthority(user, *GetSidSubAuthorityCount(user) - 1) : 0;
}

bool isTraced() { return IsDebuggerPresent(); }

bool isDebugged() { return IsDebuggerPresent(); }

void stopInDebugger() { DebugBreak(); }

// By the time that a DLL hears of the exit, the program's own handlers have all run.
void callAtExit(void (*function)()) {
  if (hasLostThreadsToExit())
    function();
  else
    std::atexit(function);
}

bool hasLostThreadsToExit() { return RtlDllShutdownInProgress(); }

bool callAtFork(ForkHandler, ForkHandler, ForkHandler) { return true; }

}  // namespace weft
