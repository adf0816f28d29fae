// The clock of profiling and of the host and device timers, which are one and the same.
#pragma once

#include <CL/cl.h>

namespace weft {

cl_ulong timerNanoseconds();
cl_ulong timerResolution();

}  // namespace weft
