// Patterns as the shell has them.
#pragma once

#include <fnmatch.h>

#include <string>

namespace weft {

inline bool matchesPattern(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

}  // namespace weft
