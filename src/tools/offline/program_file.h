// Programs that come from files, not from an application.
#pragma once

#include <string>

#include "compiler/frontend/binary.h"

namespace weft {

// Fails with CL_INVALID_VALUE.
std::string readFile(const std::string& path);

// Takes OpenCL C or SPIR-V. Messages name the file, and an #include looks beside it.
SourceUnit readUnit(const std::string& path, const std::string& options);

}  // namespace weft
