// Reads and writes whole files that the user has named.
#pragma once

#include <string>

namespace weft {

// Fails with CL_INVALID_VALUE.
std::string readFile(const std::string& path);

// The path "-" stands for stdout. Throws unless every byte was written.
void writeOutput(const std::string& path, std::string_view bytes);

}  // namespace weft
