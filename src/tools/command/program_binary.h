// A binary's bitcode is used only by the file that wrote it, and any other compiles its source
// again. So the command has the driver write the binaries that the driver is to load.
#pragma once

#include "compiler/frontend/binary.h"

namespace weft {

// What CL_PROGRAM_BINARIES gives for the same program.
std::string programBinaryOf(const Binary& binary);

}  // namespace weft
