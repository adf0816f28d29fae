// The driver that belongs to this command.
#pragma once

#include <filesystem>

#include "tools/command/opencl_library.h"

namespace weft {

// Beside the command in a build folder, or in the library folder of the same prefix. Throws if it
// is in neither.
std::filesystem::path findDriver();

// Throws unless the driver has a device that can be used.
cl_device_id availableDevice(const OpenClLibrary& driver);

}  // namespace weft
