// Lets a check stop a debugger at the kernel's own line, and not within the driver.
#pragma once

#include <utility>

namespace weft {

// The code of a kernel that was built with -g asks after each check, and traps if it is to stop.
inline thread_local bool isStopRequested = false;

inline void requestStop() { isStopRequested = true; }
inline int takeStopRequest() { return std::exchange(isStopRequested, false); }

}  // namespace weft
