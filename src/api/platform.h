// Choosing a device by its type.
#pragma once

#include "runtime/objects/device.h"

namespace weft {

// The root device. Fails with CL_INVALID_DEVICE_TYPE or CL_DEVICE_NOT_FOUND.
Device& deviceOfType(cl_device_type type);

}  // namespace weft
