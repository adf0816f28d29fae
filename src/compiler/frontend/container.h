// A program binary as the application sees it. docs/program-binaries.md gives the format.
#pragma once

#include <string_view>

#include "compiler/frontend/binary.h"

namespace weft {

std::string writeContainer(const Binary& binary);

// Whether the bytes are meant as one.
bool isContainer(std::string_view bytes);

// Leaves out bitcode that this build of Weft did not write. Fails with CL_INVALID_BINARY.
Binary readContainer(std::string_view bytes);

}  // namespace weft
