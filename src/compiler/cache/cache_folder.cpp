#include "compiler/cache/cache_folder.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace weft {
namespace {

// The specification of XDG_CACHE_HOME has a relative path ignored.
std::optional<std::string> absolutePathIn(const char* variable) {
  const char* path = secure_getenv(variable);
  return path && *path == '/' ? std::optional(path) : std::nullopt;
}

}  // namespace

std::optional<std::string> userCacheFolder() {
  if (const auto caches = absolutePathIn("XDG_CACHE_HOME")) return *caches + "/weft";
  if (const auto home = absolutePathIn("HOME"); home && access(home->c_str(), F_OK) == 0)
    return *home + "/.cache/weft";
  return std::nullopt;
}

bool isCacheEntry(std::string_view name) {
  constexpr size_t nameLength = 32;
  return std::min(name.find_first_not_of("0123456789abcdef"), name.size()) == nameLength &&
         (name.size() == nameLength || name.ends_with(".new"));
}

}  // namespace weft
