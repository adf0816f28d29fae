// The system's clocks.
#pragma once

#include <CL/cl.h>

namespace weft {

// The clock of profiling and of the host and device timers, which are one and the same.
cl_ulong timerNanoseconds();
cl_ulong timerResolution();

// The processor time of the calling thread, which a busy machine does not inflate. On Windows, the
// same as timerNanoseconds.
cl_ulong threadNanoseconds();

}  // namespace weft
