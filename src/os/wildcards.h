// Patterns as the shell has them.
#pragma once

#include <string>

namespace weft {

bool matchesPattern(const std::string& pattern, const std::string& text);

}  // namespace weft
