// Writes a result where the user asked for it.
#pragma once

#include <string>

namespace weft {

// The path "-" stands for stdout. Throws unless every byte was written.
void writeOutput(const std::string& path, std::string_view bytes);

}  // namespace weft
