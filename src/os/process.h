// The process that the driver is loaded in, and the calling thread.
#pragma once

namespace weft {

int processId();
int threadId();
// Windows has none: the process outlives its first thread.
bool isMainThread();
unsigned effectiveUserId();

// By a debugger, or by a tool such as strace.
bool isTraced();

// By gdb or lldb, or on Windows by any. Only then may the second be called, which is like a
// breakpoint.
bool isDebugged();
void stopInDebugger();

// Has `function` run among the application's own exit handlers, while the driver's threads live. On
// Windows it may run twice, and a program that has its C runtime linked in never runs it.
// Returns whether it was registered.
bool callBeforeExit(void (*function)());

// If the process is already exiting, `function` follows the handler that is running.
void callAtExit(void (*function)());

// Windows ends all other threads of a process that exits before it tells a DLL of that.
bool hasLostThreadsToExit();

// Any of them may be null. Returns whether they were registered. Windows has no fork.
using ForkHandler = void (*)();
bool callAtFork(ForkHandler before, ForkHandler afterInParent, ForkHandler afterInChild);

}  // namespace weft
