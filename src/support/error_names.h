// The names of error codes, for messages.
#pragma once

#include <CL/cl.h>

namespace weft {

const char* errorName(cl_int code);

}  // namespace weft
