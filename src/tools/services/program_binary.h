// The program binary of `weft compile`, which is made through the API as an application's is.
#pragma once

#include "compiler/frontend/binary.h"

namespace weft {

// What CL_PROGRAM_BINARIES gives for the same program.
std::string programBinaryOf(const Binary& binary);

}  // namespace weft
