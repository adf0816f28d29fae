#include "os/process.h"

#include <cstdlib>

#include "os/windows/privacy.h"

extern "C" BOOLEAN NTAPI RtlDllShutdownInProgress();
extern "C" int _crt_atexit(void (*)());  // NOLINT(bugprone-reserved-identifier)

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

// A DLL's atexit keeps a list of its own, which runs once the threads are gone. The program's list
// is in one of the system's two C runtimes.
bool callBeforeExit(void (*function)()) {
  return _onexit(reinterpret_cast<_onexit_t>(function)) && _crt_atexit(function) == 0;
}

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
