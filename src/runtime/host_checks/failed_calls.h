// Reports the calls that fail, but for those by which a program finds out what the driver has.
#pragma once

#include <CL/cl.h>

namespace weft {

// Call it while the exception that fails the call is being handled.
void checkFailedCall(const char* call, cl_int code) noexcept;

}  // namespace weft
