// Choosing devices by their type.
#pragma once

#include "runtime/objects/device.h"

namespace weft {

// CL_DEVICE_TYPE_CPU, or CL_DEVICE_TYPE_GPU if a setting says so.
cl_device_type deviceType();

// Root devices. Fails with CL_INVALID_DEVICE_TYPE or CL_DEVICE_NOT_FOUND.
std::span<Device* const> devicesOfType(cl_device_type type);

}  // namespace weft
