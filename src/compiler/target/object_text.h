// Finds the machine code in an object file.
#pragma once

#include <string_view>

namespace weft {

// The section .text, before relocation. Empty if there is none.
std::string_view textSectionOf(std::string_view object);

}  // namespace weft
