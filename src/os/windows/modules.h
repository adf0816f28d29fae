// The program and the DLLs that it has loaded.
#pragma once

#include <windows.h>

#include <string>

namespace weft {

// Null if the address is in none.
HMODULE moduleAround(const void* address);

// Null stands for the program.
std::string pathOf(HMODULE module);

}  // namespace weft
