// The device of the driver that this code is linked into.
#pragma once

#include <CL/cl.h>

namespace weft {

// Throws unless it can be used.
cl_device_id availableDevice();

}  // namespace weft
