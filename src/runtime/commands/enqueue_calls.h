// The entry point that each type of command comes from.
#pragma once

#include <CL/cl.h>

namespace weft {

const char* callThatEnqueues(cl_command_type type);

}  // namespace weft
