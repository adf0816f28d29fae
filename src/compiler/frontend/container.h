// A program binary as the application sees it. docs/program-binaries.md gives the format.
#pragma once

#include <span>
#include <string_view>

#include "compiler/frontend/binary.h"

namespace weft {

size_t containerSize(const Binary& binary);

// `destination` has room for containerSize(binary) bytes.
void writeContainer(const Binary& binary, unsigned char* destination);

// Leaves out bitcode that another release wrote. Fails with CL_INVALID_BINARY.
Binary readContainer(std::span<const unsigned char> bytes);

}  // namespace weft
