// The driver that belongs to this command.
#pragma once

#include <filesystem>

#include "tools/services/services.h"

namespace weft {

// Beside the command in a build folder, or in the library folder of the same prefix. Throws if it
// is in neither.
std::filesystem::path findDriver();

// Loads that driver. Throws if it does not load, or is of another version.
const CommandServices& driverServices();

}  // namespace weft
