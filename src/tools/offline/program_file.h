// Programs that come from files, not from an application.
#pragma once

#include <string>

#include "compiler/frontend/binary.h"

namespace weft {

// Takes OpenCL C or SPIR-V. Messages name the file, and an #include looks beside it.
SourceUnit readUnit(const std::string& path, const std::string& options);

}  // namespace weft
