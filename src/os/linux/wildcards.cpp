#include "os/wildcards.h"

#include <fnmatch.h>

namespace weft {

bool matchesPattern(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

}  // namespace weft
